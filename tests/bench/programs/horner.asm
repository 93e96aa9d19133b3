. Sums a cubic at 16 points, 200,000 times over, in floats. Every step is exact in either format.
HORNER  START   0
FIRST   LDA     #3
        FLOAT
        STF     THREE
        LDA     #4
        FLOAT
        STF     FOUR
        LDA     #0
        FLOAT
        STF     TOTAL
ROUND   LDX     #0
POINT   RMO     X,A
        FLOAT
        DIVF    FOUR
        STF     PLACE
        SUBF    THREE
        MULF    PLACE
        ADDF    FOUR
        MULF    PLACE
        ADDF    TOTAL
        STF     TOTAL
        TIX     #16
        JLT     POINT
        LDA     ROUNDS
        SUB     #1
        STA     ROUNDS
        COMP    #0
        JGT     ROUND
        LDF     TOTAL
        DIVF    FOUR
        FIX
        J       REPORT
ROUNDS  WORD    200000
THREE   RESB    6
FOUR    RESB    6
PLACE   RESB    6
TOTAL   RESB    6
