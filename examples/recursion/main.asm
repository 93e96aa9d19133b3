. Reads numbers, and prints the greatest common divisor of each and all those before it.
MAIN    START   0
        ENTRY   CRT0
        EXTREF  GCD,GETINT,PUTINT,PUTNL,PUTS,PUSH,POP
        RMO     L,A             . every JSUB overwrites L, so MAIN's own waits on the stack
        +JSUB   PUSH
        CLEAR   S
NEXT    +JSUB   GETINT
        JEQ     ENDED
        JLT     WRONG
        +JSUB   GCD
        RMO     A,S
        +JSUB   PUTINT
        +JSUB   PUTNL
        J       NEXT
WRONG   LDA     #WHY
        +JSUB   PUTS
        LDS     #1
        J       RETURN
ENDED   CLEAR   S
RETURN  +JSUB   POP
        RMO     A,L
        RMO     S,A             . the exit status
        RSUB
WHY     BYTE    C'that is not a number',10,0
        END
