. Strings, which end in a zero byte, and blocks of memory.

. Returns the length of the string at A.
STRLEN  START   0
        STX     SAVEX
        STA     STRING
        RMO     A,X
        CLEAR   A
NEXT    LDCH    0,X
        COMP    #0
        JEQ     DONE
        TIXR    X
        J       NEXT
DONE    RMO     X,A
        SUB     STRING
        LDX     SAVEX
        RSUB
SAVEX   RESW    1
STRING  RESW    1

. Returns -1, 0 or 1 as the string at A sorts before, with or after the one at S, byte by unsigned
. byte, and sets the condition code to match.
STRCMP  CSECT
        STS     SAVES
        STT     SAVET
        STX     SAVEX
        RMO     A,X
        SUBR    A,S             . one index serves both strings, S bytes apart
        CLEAR   A
NEXT    ADDR    S,X
        LDCH    0,X
        RMO     A,T
        SUBR    S,X
        LDCH    0,X
        COMPR   A,T
        JLT     BEFORE
        JGT     AFTER
        TIXR    X
        COMP    #0
        JGT     NEXT
        J       DONE
BEFORE  LDA     =-1
        J       DONE
AFTER   LDA     #1
DONE    LDS     SAVES
        LDT     SAVET
        LDX     SAVEX
        RSUB
SAVES   RESW    1
SAVET   RESW    1
SAVEX   RESW    1

. Copies the string at S, with its zero, to A. Returns A.
STRCPY  CSECT
        STA     SAVEA
        STS     SAVES
        STX     SAVEX
        RMO     A,X
        SUBR    A,S
        CLEAR   A
NEXT    ADDR    S,X
        LDCH    0,X
        SUBR    S,X
        STCH    0,X
        TIXR    X
        COMP    #0
        JGT     NEXT
        LDA     SAVEA
        LDS     SAVES
        LDX     SAVEX
        RSUB
SAVEA   RESW    1
SAVES   RESW    1
SAVEX   RESW    1

. Copies T bytes from S to A. The two may overlap. Returns A.
MEMCPY  CSECT
        STA     SAVEA
        STB     SAVEB
        STS     SAVES
        STT     SAVET
        STX     SAVEX
        CLEAR   X
        COMPR   X,T
        JLT     SOME
        J       DONE
SOME    LDB     #1              . the step
        RMO     A,X
        COMPR   A,S
        JLT     UPWARD
        LDB     =-1             . downward, so that no byte is overwritten before it is read
        ADDR    T,X
        ADDR    B,X
UPWARD  SUBR    A,S
        MULR    B,T
        ADDR    X,T             . where X stops
NEXT    ADDR    S,X
        LDCH    0,X
        SUBR    S,X
        STCH    0,X
        ADDR    B,X
        COMPR   X,T
        JLT     NEXT
        JGT     NEXT
DONE    LDA     SAVEA
        LDB     SAVEB
        LDS     SAVES
        LDT     SAVET
        LDX     SAVEX
        RSUB
SAVEA   RESW    1
SAVEB   RESW    1
SAVES   RESW    1
SAVET   RESW    1
SAVEX   RESW    1

. Sets T bytes at A to the low byte of S. Returns A.
MEMSET  CSECT
        STA     SAVEA
        STX     SAVEX
        RMO     A,X
        ADDR    T,A
        STA     LIMIT
        COMPR   X,A
        RMO     S,A
        JLT     NEXT
        J       DONE
NEXT    STCH    0,X
        TIX     LIMIT
        JLT     NEXT
DONE    LDA     SAVEA
        LDX     SAVEX
        RSUB
SAVEA   RESW    1
SAVEX   RESW    1
LIMIT   RESW    1
        END
