. The stack. It takes free memory a chunk at a time, from the first PUSH on, so it needs no setting
. up and is as deep as memory allows. A chunk is the address of the chunk below, that of the chunk
. above, and then the words. Chunks are kept for use again.

. Pushes A, and keeps it.
PUSH    START   0
        EXTREF  __PUSH
        +J      __PUSH

. Returns the word pushed last, and takes it off.
POP     CSECT
        EXTREF  __POP
        +J      __POP

__STACK CSECT
        EXTDEF  __PUSH,__POP
BELOW   EQU     0
ABOVE   EQU     3
HEADER  EQU     6
LENGTH  EQU     HEADER+3*512

__PUSH  STA     VALUE
        LDA     TOP
        COMP    CEILING
        JEQ     CLIMB
STORE   STA     SLOT
        ADD     #3
        STA     TOP
        LDA     VALUE
        STA     @SLOT
        RSUB
CLIMB   STX     SAVEX
        LDX     CHUNK
        LDA     ABOVE,X
        COMP    #0
        JGT     ENTER
        LDA     #LENGTH
        SVC     11
        COMP    #0
        JEQ     FULL
        STA     ABOVE,X
        STX     SLOT
        RMO     A,X
        LDA     SLOT
        STA     BELOW,X
        RMO     X,A
ENTER   LDX     SAVEX
        STA     CHUNK
        ADD     #LENGTH
        STA     CEILING
        SUB     #LENGTH-HEADER
        STA     FLOOR
        J       STORE

__POP   LDA     TOP
        COMP    FLOOR
        JEQ     DESCEND
FETCH   SUB     #3
        STA     TOP
        LDA     @TOP
        RSUB
DESCEND LDA     @CHUNK
        COMP    #GROUND
        JEQ     EMPTY
        STA     CHUNK
        ADD     #HEADER
        STA     FLOOR
        ADD     #LENGTH-HEADER
        STA     CEILING
        J       FETCH

FULL    LDA     #OVER
        SVC     13
EMPTY   LDA     #UNDER
        SVC     13
OVER    BYTE    C'stack overflow: PUSH has used all free memory',0
UNDER   BYTE    C'stack underflow: POP with nothing pushed',0

GROUND  WORD    GROUND,0        . a chunk with no words, below the first
CHUNK   WORD    GROUND
FLOOR   WORD    0
TOP     WORD    0
CEILING WORD    0
VALUE   RESW    1
SLOT    RESW    1
SAVEX   RESW    1
        END
