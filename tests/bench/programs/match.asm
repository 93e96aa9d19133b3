. Counts a word in 3,000 random letters, 1,200 times over: bytes, and branches that are hard to guess.
MATCH   START   0
FIRST   LDX     #0
FILL    LDA     SEED
        MUL     #77
        ADD     #13
        AND     MASK
        STA     SEED
        SHIFTR  A,9
        AND     #3
        ADD     #65
        +STCH   TEXT,X
        TIX     #3000
        JLT     FILL
ROUND   LDS     #0
PLACE   LDB     #0
LETTER  RMO     B,X
        CLEAR   A
        LDCH    WANTED,X
        COMP    #0
        JEQ     FOUND
        RMO     A,T
        ADDR    S,X
        +LDCH   TEXT,X
        COMPR   A,T
        JLT     MOVE
        JGT     MOVE
        LDA     #1
        ADDR    A,B
        J       LETTER
FOUND   LDA     COUNT
        ADD     #1
        STA     COUNT
MOVE    RMO     S,X
        TIX     #2997
        RMO     X,S
        JLT     PLACE
        LDA     ROUNDS
        SUB     #1
        STA     ROUNDS
        COMP    #0
        JGT     ROUND
        LDA     COUNT
        J       REPORT
SEED    WORD    1
MASK    WORD    65535
ROUNDS  WORD    1200
COUNT   WORD    0
WANTED  BYTE    X'41424100'
TEXT    EQU     65536
