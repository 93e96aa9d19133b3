. Reads from device F1 into BUFFER, up to a zero byte, and sets LENGTH.
READ    START   0
        EXTREF  BUFFER,BUFEND,LENGTH
        CLEAR   X
        CLEAR   A
        LDT     ROOM
NEXT    RD      #0xF1
        COMP    #0
        JEQ     DONE
        +STCH   BUFFER,X
        TIXR    T
        JLT     NEXT
DONE    +STX    LENGTH
        RSUB
ROOM    WORD    BUFEND-BUFFER

. Writes LENGTH bytes of BUFFER and a newline to device 05.
WRITE   CSECT
        EXTREF  BUFFER,LENGTH
        CLEAR   X
        +LDT    LENGTH
NEXT    +LDCH   BUFFER,X
        WD      #5
        TIXR    T
        JLT     NEXT
        LDA     #10
        WD      #5
        RSUB
        END
