MAIN    START   0
        EXTREF  FOURTH,PUTINT,PUTNL
FIRST   LDA     #3
        +JSUB   FOURTH
        +JSUB   PUTINT
        +JSUB   PUTNL
HALT    J       HALT
        END     FIRST
