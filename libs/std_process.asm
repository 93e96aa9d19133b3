. The program's dealings with the supervisor.

. With ENTRY CRT0: calls MAIN with argc in A and argv in S, and exits with its result.
CRT0    START   0
        EXTREF  MAIN
        SVC     10
        +JSUB   MAIN
        SVC     15

. Ends the run. The low byte of A is the exit status.
EXIT    CSECT
        SVC     15

. Returns the number of arguments, counting the module's name.
ARGC    CSECT
        STS     SAVES
        SVC     10
        LDS     SAVES
        RSUB
SAVES   RESW    1

. Returns argument number A, a string, or 0 if there is none. Number 0 is the module's name.
ARGV    CSECT
        STS     SAVES
        STA     NUMBER
        COMP    #0
        JLT     NONE
        SVC     10
        COMP    NUMBER
        JGT     FETCH
NONE    CLEAR   A
        J       DONE
FETCH   LDA     NUMBER
        MUL     #3
        ADDR    S,A
        STA     SLOT
        LDA     @SLOT
DONE    LDS     SAVES
        COMP    #0
        RSUB
SAVES   RESW    1
NUMBER  RESW    1
SLOT    RESW    1

. Loads the shared routine that the string at A names, calls it with S and T as its A and S, and
. returns its result. L and S wait on the stack, because the routine may come back here.
LDCALL  CSECT
        EXTREF  __PUSH,__POP
        SVC     12
        STA     ROUTINE
        RMO     L,A
        +JSUB   __PUSH
        RMO     S,A
        +JSUB   __PUSH
        RMO     T,S
        JSUB    @ROUTINE
        STA     RESULT
        +JSUB   __POP
        RMO     A,S
        +JSUB   __POP
        RMO     A,L
        LDA     RESULT
        RSUB
ROUTINE RESW    1
RESULT  RESW    1
        END
