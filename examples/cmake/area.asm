. Reads a length, and prints its square.
AREA    START   0
        EXTREF  GETINT,SQUARE,PUTINT,PUTNL
FIRST   +JSUB   GETINT
        +JSUB   SQUARE
        +JSUB   PUTINT
        +JSUB   PUTNL
HALT    J       HALT
        END     FIRST
