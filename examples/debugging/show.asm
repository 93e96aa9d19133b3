. Prints the S words at A on one line.
SHOW    START   0
        EXTREF  PUTINT,PUTCH,PUTNL
        STL     RETURN
        RMO     A,X
        LDT     #3
        MULR    T,S
        ADDR    X,S             . just past the last word
NEXT    LDA     0,X
        +JSUB   PUTINT
        LDA     #32
        +JSUB   PUTCH
        ADDR    T,X
        COMPR   X,S
        JLT     NEXT
        +JSUB   PUTNL
        J       @RETURN
RETURN  RESW    1
        END
