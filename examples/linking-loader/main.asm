. Prints each letter of a table that another section defines.
MAIN    START   0
        EXTREF  TEXT,SIZE
NEXT    +LDCH   TEXT,X
        WD      #1
        +TIX    SIZE
        JLT     NEXT
HALT    J       HALT
        END     NEXT
