PROJECT START   0
        EXTREF  PUTS
        LDA     #TEXT
        +J      PUTS
TEXT    BYTE    C'Due in May.',10,0
        END
