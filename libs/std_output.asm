. Text to device 1. Each routine keeps A as well.
.
. Throughout the library, a routine is a section of its own and calls no other by its public name.
. So a program takes only what it uses, and may replace any one routine without disturbing the rest.

. Writes the low byte of A.
PUTCH   START   0
        WD      #1
        RSUB

. Writes a newline.
PUTNL   CSECT
        STA     SAVEA
        LDA     #10
        WD      #1
        LDA     SAVEA
        RSUB
SAVEA   RESW    1

. Writes the string at A.
PUTS    CSECT
        STA     SAVEA
        STX     SAVEX
        RMO     A,X
        CLEAR   A
NEXT    LDCH    0,X
        COMP    #0
        JEQ     DONE
        WD      #1
        TIXR    X
        J       NEXT
DONE    LDA     SAVEA
        LDX     SAVEX
        RSUB
SAVEA   RESW    1
SAVEX   RESW    1

. Writes A in decimal, with a minus sign if it is negative.
. It works on the negative of the magnitude, since the most negative word has no positive twin.
PUTINT  CSECT
        STA     SAVEA
        STX     SAVEX
        STA     REST
        COMP    #0
        JLT     MINUS
        CLEAR   A
        SUB     REST
        STA     REST
        J       SPLIT
MINUS   LDA     #C'-'
        WD      #1
SPLIT   LDX     #MOST
DIGIT   LDA     REST            . digits come last first, so the buffer fills backward
        DIV     #10
        STA     QUOT
        MUL     #10
        SUB     REST
        ADD     #C'0'
        STCH    DIGITS-1,X
        RMO     X,A
        SUB     #1
        RMO     A,X
        LDA     QUOT
        STA     REST
        COMP    #0
        JLT     DIGIT
EMIT    LDCH    DIGITS,X
        WD      #1
        TIX     #MOST
        JLT     EMIT
        LDA     SAVEA
        LDX     SAVEX
        RSUB
MOST    EQU     7
SAVEA   RESW    1
SAVEX   RESW    1
REST    RESW    1
QUOT    RESW    1
DIGITS  RESB    MOST

. Writes A as six hexadecimal digits.
PUTHEX  CSECT
        STX     SAVEX
        CLEAR   X
NEXT    SHIFTL  A,4             . a rotation: after six, A is as it was
        STA     ROTATED
        AND     #15
        COMP    #10
        JLT     EMIT
        ADD     #C'A'-C'0'-10
EMIT    ADD     #C'0'
        WD      #1
        LDA     ROTATED
        TIX     #6
        JLT     NEXT
        LDX     SAVEX
        RSUB
SAVEX   RESW    1
ROTATED RESW    1
        END
