. Calls GREET twice, and then the routine that its argument names, if it has one.
MAIN    START   0
        EXTREF  GREET,ARGV,LDCALL
FIRST   +JSUB   GREET
        +JSUB   GREET
        LDA     #1
        +JSUB   ARGV
        COMP    #0
        JEQ     HALT
        +JSUB   LDCALL
HALT    J       HALT
        END     FIRST
