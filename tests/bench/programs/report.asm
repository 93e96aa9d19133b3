. Ends each of these programs: prints A in decimal on device 1, and halts.
REPORT  STA     REST
        LDA     #1
WIDEN   STA     POWER
        LDA     REST
        DIV     POWER
        COMP    #10
        JLT     DIGIT
        LDA     POWER
        MUL     #10
        J       WIDEN
DIGIT   LDA     REST
        DIV     POWER
        ADD     #48
        WD      #1
        SUB     #48
        MUL     POWER
        RMO     A,S
        LDA     REST
        SUBR    S,A
        STA     REST
        LDA     POWER
        DIV     #10
        STA     POWER
        COMP    #0
        JGT     DIGIT
HALT    J       HALT
REST    RESW    1
POWER   RESW    1
        END     FIRST
