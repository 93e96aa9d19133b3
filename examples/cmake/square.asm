SQUARE  START   0
        MULR    A,A
        RSUB
        END
