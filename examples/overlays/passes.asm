. The outline of a two-pass translator. Each pass has a table of 600,000 bytes.
DRIVER  START   0
        EXTREF  PASS1,PASS2
FIRST   +JSUB   PASS1
        +JSUB   PASS2
HALT    J       HALT

PASS1   CSECT
        EXTREF  SCAN,PUTS
        STL     RETURN
        LDA     #TEXT
        +JSUB   PUTS
        +JSUB   SCAN
        J       @RETURN
RETURN  RESW    1
TEXT    BYTE    C'pass 1',10,0
NAMES   RESB    600000

SCAN    CSECT
        EXTREF  PUTS
        LDA     #TEXT
        +J      PUTS
TEXT    BYTE    C'scanning',10,0

PASS2   CSECT
        EXTREF  PUTS
        LDA     #TEXT
        +J      PUTS
TEXT    BYTE    C'pass 2',10,0
CODE    RESB    600000
        END     FIRST
