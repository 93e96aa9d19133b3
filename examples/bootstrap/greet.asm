GREET   START   2000
FIRST   CLEAR   X
NEXT    LDCH    TEXT,X
        WD      #1
        TIX     #LAST-TEXT
        JLT     NEXT
        RSUB
TEXT    BYTE    C'Loaded twice over.',10
LAST    EQU     *
        END     FIRST
