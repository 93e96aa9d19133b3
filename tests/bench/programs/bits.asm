. Counts the one bits of every number below 500,000: shifts and masks.
BITS    START   0
FIRST   LDX     #0
        LDB     #0
        LDT     LIMIT
NUMBER  RMO     X,S
BIT     RMO     S,A
        COMP    #0
        JEQ     NEXT
        AND     #1
        ADDR    A,B
        SHIFTR  S,1
        J       BIT
NEXT    TIXR    T
        JLT     NUMBER
        RMO     B,A
        J       REPORT
LIMIT   WORD    500000
