. Returns the greatest common divisor of A and S, by Euclid's recursion. Keeps S and T.
GCD     START   0
        EXTREF  ABS,MOD,PUSH,POP
        STA     FIRST
        RMO     L,A
        +JSUB   PUSH
        RMO     S,A
        +JSUB   PUSH
        COMP    #0
        LDA     FIRST
        JEQ     BOTTOM
        +JSUB   MOD             . gcd(a, b) = gcd(b, a mod b)
        STA     REST
        RMO     S,A
        LDS     REST
        JSUB    GCD
BOTTOM  +JSUB   ABS
        STA     RESULT
        +JSUB   POP
        RMO     A,S
        +JSUB   POP
        RMO     A,L
        LDA     RESULT
        RSUB
FIRST   RESW    1               . none of these is needed across the recursive call
REST    RESW    1
RESULT  RESW    1
        END
