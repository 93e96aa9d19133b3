SUM     START   0
        EXTREF  GETINT,PUTINT,PUTNL
FIRST   +JSUB   GETINT
        RMO     A,S
        +JSUB   GETINT
AGAIN   ADDR    S,A
        J       AGAIN
        +JSUB   PUTINT
        +JSUB   PUTNL
HALT    J       HALT
        END     FIRST
