. A times itself.
SQUARE  START   0
        MULR    A,A
        RSUB

. A to the fourth power.
FOURTH  CSECT
        EXTREF  SQUARE
        STL     RETURN
        +JSUB   SQUARE
        +JSUB   SQUARE
        J       @RETURN
RETURN  RESW    1
        END
