. Sums an array as programs did before index registers: by adding to an instruction's own address field.
PATCH   START   0
FIRST   LDX     #0
        LDS     #3
        LDT     #3000
FILL    RMO     X,A
        +STA    ARRAY,X
        ADDR    S,X
        COMPR   X,T
        JLT     FILL
        LDA     FIELD
        STA     SAVED
ROUND   LDA     SAVED
        STA     FIELD
        LDX     #0
STEP    LDA     TOTAL
PATCHED +ADD    ARRAY
        AND     MASK
        STA     TOTAL
        LDA     FIELD
        ADD     #3
        STA     FIELD
        TIX     #1000
        JLT     STEP
        LDA     ROUNDS
        SUB     #1
        STA     ROUNDS
        COMP    #0
        JGT     ROUND
        LDA     TOTAL
        J       REPORT
FIELD   EQU     PATCHED+1
SAVED   RESW    1
TOTAL   WORD    0
MASK    WORD    1048575
ROUNDS  WORD    4000
ARRAY   EQU     65536
