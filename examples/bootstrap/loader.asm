. An absolute loader: reads an object program from device F2, in the textbook's columns, puts each
. T record where it says, and jumps to the address in the E record. It passes over H records, and
. over M records too, since a program that stays at its own start needs no adjusting.
LOADER  START   0
RECORD  CLEAR   A
        RD      #0xF2
        COMP    #C'T'
        JEQ     TEXT
        COMP    #C'E'
        JEQ     LAUNCH
SKIP    COMP    #10             . the rest of the line
        JEQ     RECORD
        COMP    #0
        JEQ     NOEND
        RD      #0xF2
        J       SKIP

TEXT    LDT     #6
        JSUB    HEX
        RMO     A,B             . B: where the next byte goes
        LDT     #2
        JSUB    HEX
        ADDR    B,A
        STA     LIMIT
        COMPR   B,A
        JEQ     RECORD
        RMO     B,A
        COMP    #FREE
        JLT     CLASH
STORE   JSUB    HEX
        RMO     B,X
        STCH    0,X
        TIX     LIMIT
        RMO     X,B
        JLT     STORE
        J       RECORD

LAUNCH  LDT     #6
        JSUB    HEX
        STA     TARGET
        LDL     =-1             . so that the program's last RSUB ends the run
        J       @TARGET

. Returns the value of the next T hexadecimal digits.
HEX     CLEAR   S
        CLEAR   X
DIGIT   CLEAR   A
        RD      #0xF2
        SUB     #C'0'
        COMP    #10
        JLT     SHIFT
        SUB     #C'A'-C'0'-10
SHIFT   SHIFTL  S,4
        ADDR    A,S
        TIXR    T
        JLT     DIGIT
        RMO     S,A
        RSUB

NOEND   LDA     #WHY1
        SVC     13              . stops the run with the message at A
CLASH   LDA     #WHY2
        SVC     13
WHY1    BYTE    C'the object program has no E record',0
WHY2    BYTE    C'the object program would overwrite the loader',0
LIMIT   RESW    1
TARGET  RESW    1
        LTORG
FREE    EQU     *
        END     RECORD
