ROOT    START   0
        EXTREF  SQRT,PUTINT,PUTNL
FIRST   LDA     #144
        +JSUB   SQRT
        +JSUB   PUTINT
        +JSUB   PUTNL
HALT    J       HALT
        END     FIRST
