. Greets the world, with two routines from the standard library.
HELLO   START   0
        EXTREF  PUTS,PUTNL
FIRST   LDA     #TEXT
        +JSUB   PUTS
        +JSUB   PUTNL
HALT    J       HALT
TEXT    BYTE    C'Hello, world!',0
        END     FIRST
