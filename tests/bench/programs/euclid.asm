. Sums the greatest common divisors of all pairs up to 1,000: division, and a call for each pair.
EUCLID  START   0
FIRST   LDA     #1
OUTER   STA     LEFT
        LDA     #1
INNER   STA     RIGHT
        LDS     LEFT
        JSUB    GCD
        ADD     TOTAL
        STA     TOTAL
        LDA     RIGHT
        ADD     #1
        COMP    #1001
        JLT     INNER
        LDA     LEFT
        ADD     #1
        COMP    #1001
        JLT     OUTER
        LDA     TOTAL
        J       REPORT
GCD     RMO     A,T
        DIVR    S,T
        MULR    S,T
        SUBR    T,A
        RMO     A,T
        RMO     S,A
        RMO     T,S
        CLEAR   B
        COMPR   S,B
        JGT     GCD
        RSUB
LEFT    RESW    1
RIGHT   RESW    1
TOTAL   WORD    0
