GREET   START   0
        EXTREF  PUTS
        LDA     #TEXT
        +J      PUTS
TEXT    BYTE    C'Dobro jutro',10,0
        END
