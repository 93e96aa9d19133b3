. An interpreter for a machine of four operations: indirect jumps and pointers.
THREAD  START   0
FIRST   LDS     #1
AGAIN   LDA     #CODE
        STA     PLACE
FETCH   LDA     @PLACE
        STA     TARGET
        LDA     PLACE
        ADD     #3
        STA     PLACE
        RMO     S,A
        J       @TARGET
TRIPLE  MUL     #3
        J       KEEP
PLUS    ADD     #7
        J       KEEP
HALVE   SHIFTR  A,1
KEEP    AND     MASK
        RMO     A,S
        J       FETCH
LOOP    LDA     ROUNDS
        SUB     #1
        STA     ROUNDS
        COMP    #0
        JGT     AGAIN
        RMO     S,A
        J       REPORT
CODE    WORD    TRIPLE
        WORD    PLUS
        WORD    TRIPLE
        WORD    HALVE
        WORD    PLUS
        WORD    LOOP
PLACE   RESW    1
TARGET  RESW    1
MASK    WORD    1048575
ROUNDS  WORD    700000
