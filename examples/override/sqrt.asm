. The least number whose square is at least A.
SQRT    START   0
        STA     WANTED
        CLEAR   A
TRY     STA     ROOT
        MUL     ROOT
        COMP    WANTED
        LDA     ROOT
        JLT     LARGER
        RSUB
LARGER  ADD     #1
        J       TRY
WANTED  RESW    1
ROOT    RESW    1
        END
