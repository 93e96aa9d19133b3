. The bootstrap. It sits at address 0, reads pairs of hexadecimal digits from device F1 into memory
. from 80 upward, and jumps to 80 at the byte 04 or the end of the file. It must end below 80.
. It calls nothing, so L is still FFFFFF for the program.
BOOT    START   0
FIRST   LDX     #PROGRAM
PAIR    LDS     #1              . two digits shift this bit up to 100
NEXT    CLEAR   A
        RD      #0xF1
        COMP    #4
        JEQ     LAUNCH
        COMP    #0
        JEQ     LAUNCH
        COMP    #0x7F
        JGT     NEXT            . a byte order mark
        SUB     #C'0'
        COMP    #0
        JLT     NEXT            . blanks and line ends
        COMP    #10
        JLT     DIGIT
        OR      #0x20           . either case
        SUB     #C'a'-C'0'-10
        COMP    #10
        JLT     BAD
        COMP    #15
        JGT     BAD
DIGIT   SHIFTL  S,4
        ADDR    A,S
        RMO     S,A
        COMP    #0x100
        JLT     NEXT
        STCH    0,X
        TIXR    X
        J       PAIR
LAUNCH  RMO     S,A
        SUB     #1
        CLEAR   S
        CLEAR   X
        COMP    #0              . registers and condition code are now as at any start,
        JEQ     PROGRAM         . unless half a byte is left over
BAD     LDA     #WHY
        SVC     13
WHY     BYTE    C'bad hex on device F1',0
PROGRAM EQU     0x80
        END     FIRST
