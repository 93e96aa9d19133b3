GREET   START   0
        EXTREF  PUTS
        LDA     #TEXT
        +J      PUTS
TEXT    BYTE    C'Good morning',10,0
        END
