CUBE    START   0
        STA     SIDE
        MUL     SIDE
        MUL     SIDE
        RSUB
SIDE    RESW    1
        END
