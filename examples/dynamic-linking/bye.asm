BYE     START   0
        EXTREF  PUTS
        LDA     #TEXT
        +J      PUTS
TEXT    BYTE    C'Goodbye',10,0
        END
