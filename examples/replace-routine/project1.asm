PROJECT START   0
        EXTREF  PUTS
        LDA     #TEXT
        +J      PUTS
TEXT    BYTE    C'Due in March.',10,0
        END
