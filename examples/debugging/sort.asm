. Sorts the S words at A, by exchanging neighbours until none is out of order.
SORT    START   0
        STA     WORDS
        LDT     #3
        MULR    T,S
        ADDR    A,S             . where a pass ends
PASS    LDX     WORDS
        CLEAR   B               . no exchange yet
PAIR    COMPR   X,S
        JEQ     DONE
        LDA     0,X
        COMP    3,X
        JLT     ONWARD
        JEQ     ONWARD
        STA     LARGER
        LDA     3,X
        STA     0,X
        LDA     LARGER
        STA     3,X
        LDB     #1
ONWARD  ADDR    T,X
        J       PAIR
DONE    RMO     B,A
        COMP    #0
        JGT     PASS
        RSUB
WORDS   RESW    1
LARGER  RESW    1
        END
