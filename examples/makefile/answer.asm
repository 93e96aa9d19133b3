ANSWER  START   0
        EXTREF  DOUBLE,PUTINT,PUTNL
FIRST   LDA     #21
        +JSUB   DOUBLE
        +JSUB   PUTINT
        +JSUB   PUTNL
HALT    J       HALT
        END     FIRST
