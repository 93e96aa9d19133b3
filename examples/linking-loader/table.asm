TABLE   START   0
        EXTDEF  TEXT,SIZE
SIZE    WORD    4
        RESB    8
TEXT    BYTE    C'SIC',10
        END
