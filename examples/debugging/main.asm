. Sorts four numbers and prints them.
MAIN    START   0
        EXTREF  SORT,SHOW
FIRST   LDA     #TABLE
        LDS     COUNT
        +JSUB   SORT
        LDA     #TABLE
        LDS     COUNT
        +JSUB   SHOW
HALT    J       HALT
TABLE   WORD    5,1,3,2
COUNT   WORD    4
        END     FIRST
