DOUBLE  START   0
        ADDR    A,A
        RSUB
        END
