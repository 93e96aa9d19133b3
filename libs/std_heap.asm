. The heap. A block starts with a word that holds its whole size, and the program gets the address
. after that word. A free block's second word is the address of the next free one, or 0. The list
. is in order of address, so that FREE can join neighbours.

. The head of the list, laid out as a free block of no size.
__HEAP  START   0
        WORD    0
        WORD    0

. Returns the address of A bytes, all zero, or 0 if there is no room.
ALLOC   CSECT
        EXTREF  __HEAP
SIZE    EQU     0
LINK    EQU     3
LEAST   EQU     6
        STS     SAVES
        STT     SAVET
        STX     SAVEX
        COMP    #0
        JLT     NONE
        +COMP   #0xFFFFF
        JGT     NONE
        ADD     #3
        COMP    #LEAST
        JGT     SIZED
        LDA     #LEAST
SIZED   RMO     A,S             . S: the size of block needed
        +LDX    #__HEAP
SEARCH  RMO     X,T             . T: the block before X
        LDA     LINK,X
        COMP    #0
        JEQ     FRESH
        RMO     A,X
        LDA     SIZE,X
        COMPR   A,S
        JLT     SEARCH
        SUBR    S,A
        COMP    #LEAST
        JLT     WHOLE
        STA     SIZE,X          . the front stays on the list
        ADDR    A,X
        STS     SIZE,X
        J       WIPE
WHOLE   LDS     SIZE,X
        LDA     LINK,X
        STX     BLOCK
        RMO     T,X
        STA     LINK,X
        LDX     BLOCK
WIPE    STX     BLOCK
        ADDR    X,S
        LDA     #3
        ADDR    A,X
        CLEAR   A
ZERO    STCH    0,X
        TIXR    S
        JLT     ZERO
        LDA     BLOCK
        J       FOUND
FRESH   RMO     S,A
        SVC     11
        COMP    #0
        JEQ     DONE
        RMO     A,X
        STS     SIZE,X
FOUND   ADD     #3
        J       DONE
NONE    CLEAR   A
DONE    LDS     SAVES
        LDT     SAVET
        LDX     SAVEX
        COMP    #0
        RSUB
SAVES   RESW    1
SAVET   RESW    1
SAVEX   RESW    1
BLOCK   RESW    1

. Gives back the block at A, which came from ALLOC. Does nothing for 0. Keeps A.
FREE    CSECT
        EXTREF  __HEAP
SIZE    EQU     0
LINK    EQU     3
LEAST   EQU     6
        STA     SAVEA
        STS     SAVES
        STT     SAVET
        STX     SAVEX
        COMP    #0
        JEQ     DONE
        SUB     #3
        RMO     A,S             . S: the block
        +LDX    #__HEAP
SEARCH  LDT     LINK,X          . T: the free block after it, or 0
        CLEAR   A
        COMPR   T,A
        JEQ     PLACED
        COMPR   T,S
        JGT     PLACED
        RMO     T,X
        J       SEARCH
PLACED  STX     BEFORE
        LDA     SIZE,X
        COMP    #0
        JEQ     ATHEAD
        ADDR    X,A
        COMPR   A,S
        JGT     WRONG           . it lies in a free block
ATHEAD  STA     BEFEND
        RMO     S,X
        LDA     SIZE,X
        COMP    #LEAST
        JLT     WRONG
        STT     LINK,X
        ADDR    S,A
        COMPR   A,T
        JLT     BACK
        JGT     BACK
        RMO     T,X             . take in the block after
        LDA     SIZE,X
        LDT     LINK,X
        RMO     S,X
        ADD     SIZE,X
        STA     SIZE,X
        STT     LINK,X
BACK    RMO     S,A
        COMP    BEFEND
        LDA     SIZE,X
        LDX     BEFORE
        JEQ     JOIN
        STS     LINK,X
        J       DONE
JOIN    ADD     SIZE,X          . the block before takes it in
        STA     SIZE,X
        STT     LINK,X
DONE    LDA     SAVEA
        LDS     SAVES
        LDT     SAVET
        LDX     SAVEX
        RSUB
WRONG   LDA     #WHY
        SVC     13
WHY     BYTE    C'FREE of a block that is free already or did not come from ALLOC',0
SAVEA   RESW    1
SAVES   RESW    1
SAVET   RESW    1
SAVEX   RESW    1
BEFORE  RESW    1
BEFEND  RESW    1
        END
