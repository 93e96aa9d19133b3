#include "tests/support/scratch.hpp"
#include "tests/support/transcript.hpp"

#include <random>

using namespace sicxe;
using namespace sicxe::test;

namespace {

/// Prints the factorial of 4, by a recursion that keeps its own stack.
constexpr std::string_view factorial = R"(MAIN    START   0
        EXTREF  FACT
FIRST   LDA     N
        +JSUB   FACT
        STA     RESULT
        WD      #1
HALT    J       HALT
N       WORD    4
RESULT  RESW    1
LETTER  BYTE    C'z'
TEXT    BYTE    C'hi',10,0
TABLE   WORD    10,-20,30
HALF    FLOT    0.5
FACT    CSECT
        COMP    #1
        JGT     DEEPER
        RSUB
DEEPER  STL     STACK,X
        STA     STACK+3,X
        LDT     #6
        ADDR    T,X
        SUB     #1
        JSUB    FACT
        SUBR    T,X
        MUL     STACK+3,X
        LDL     STACK,X
        RSUB
N       WORD    99
STACK   RESW    20
        END     FIRST
)";

/// Copies its input to its output through two overlays, one of which calls a shared module.
constexpr std::string_view overlaid = R"(MAIN    START   0
        EXTREF  GET,PUT
FIRST   +JSUB   GET
        COMP    #0
HALT    JEQ     HALT
        +JSUB   PUT
        J       FIRST
GET     CSECT
        RD      #0
        STCH    LAST
        RSUB
LAST    RESB    1
PUT     CSECT
        EXTREF  EMIT
        LDX     #3000
DELAY   TIX     #4000
        JLT     DELAY
        +J      EMIT
        END     FIRST
)";

class Debugged {
public:
    explicit Debugged(std::string_view source) {
        scratch.linkedit({scratch.write("p.asm", source)}).expect(0);
    }

    static Debugged with_overlays() { return {}; }

    /// What the debugger answers to the last command, after those before it.
    std::string answer(const std::string& commands) const {
        const std::string said = scratch.relload({"p.lm", "8000", "--debug"}, commands).errors;
        INFO(said);
        const std::size_t last = said.rfind("(relload) ");
        REQUIRE(!contains(said.substr(0, last), "error:"));
        return said.substr(said.find('\n', last) + 1);
    }

    void says(const std::string& commands, std::string_view phrase) const {
        const std::string said = answer(commands);
        INFO(commands << "\nwas answered with\n" << said);
        CHECK(contains(said, phrase));
    }

    Scratch scratch;

private:
    Debugged() {
        scratch.write("emit.asm", "EMIT START 0\n WD #1\nAFTER RSUB\n END\n");
        scratch.linkedit({"--shared", "emit.asm"}).expect(0);
        scratch.write("tree.lnk",
                      "SEGMENT ROOT(MAIN)\nSEGMENT IN(GET)\nPARENT ROOT\nSEGMENT OUT(PUT)\nDYNAMIC emit\n");
        scratch.linkedit({scratch.write("p.asm", overlaid), "tree.lnk"}).expect(0);
        scratch.write("input", "abcdefgh");
    }
};

} // namespace

TEST_CASE("print takes registers, labels and C's operators", "[debugger]") {
    const Debugged program(factorial);
    const std::pair<const char*, const char*> values[]{
        {"N", "4 (0x000004)"},         {"FACT.N", "99 (0x000063)"}, {"TABLE[1]", "-20 (0xFFFFEC)"},
        {"LETTER", "122 (0x7A)"},      {"&N", "008010 <N>"},        {"FACT", "00802A <FACT>"},
        {"$pc", "008000 <FIRST>"},     {"*8010", "4 (0x000004)"},   {"byte(TEXT+1)", "105 (0x69)"},
        {"*(&TABLE+6)", "30 ("},       {"2+3*-4", "-10 ("},         {"(2+3)*4 % 7", "6 ("},
        {"-1 == 0xFFFFFF", "1 ("},     {"0x7FFFFF+1 < 0", "1 ("},   {"0 && 1/0", "0 ("},
        {"~0 << 4 | 'A'-64", "-15 ("}, {"F", "0 (0x000000000000)"}, {"SW", "0x000000 (=)"},
    };
    for (const auto& [expression, value] : values)
        program.says(formatted("print {}", expression), formatted("{} = {}", expression, value));
    program.says("p TABLE", "the first word of 9 bytes");
    program.says("p/c LETTER", "'z'");
    program.says("p/t LETTER", "01111010");
}

TEST_CASE("a mistaken command says what is wrong and changes nothing", "[debugger]") {
    const Debugged program(factorial);
    const std::pair<std::string, const char*> mistakes[]{
        {"stpe", "did you mean step?"},
        {"re", "several commands"},
        {"print RESLT", "did you mean RESULT?"},
        {"print 1 +", "expected a number"},
        {"print 1/0", "divides by zero"},
        {"print *FFFFF", "past the end of memory"},
        {"print " + std::string(1000, '('), "at most 256 parts"},
        {"break FACT if A = 1", "write =="},
        {"break 9000", "for an address, write *9000"},
        {"break q.asm:3", "did you mean p.asm?"},
        {"delete 7", "no breakpoint 7"},
        {"set 5 = 6", "cannot be set"},
        {"set PC = -1", "past the end"},
        {"set LETTER = 256", "does not fit in a byte"},
        {"x/3q N", "format letter q"},
        {"step -1", "decimal number"},
        {"finish", "outermost"},
        {"run\nstep", "has ended"},
        {"run < absent", "cannot read"},
        {"run > out", "--write 01=FILE"},
        {"start one 2>>out", "--write 01=FILE"},
        {"run | less", "--write 01=FILE"},
        {"info nothing", "registers"},
    };
    for (const auto& [command, phrase] : mistakes)
        program.says(command, phrase);
}

TEST_CASE("x, list and disassemble show memory and source", "[debugger]") {
    const Debugged program(factorial);
    CHECK(program.answer("x/3d TABLE") == "00801B <TABLE>:  10  -20  30\n");
    CHECK(program.answer("x/2d TABLE\nx") == "008021 <TABLE+0x6>:  30  4196352\n");
    CHECK(program.answer("x/s TEXT") == "008017 <TEXT>:  \"hi\\n\"\n");
    CHECK(program.answer("x/f HALF") == "008024 <HALF>:  0.5\n");
    CHECK(program.answer("x/3xb 8000+16") == "008010 <N>:  00  00  04\n");
    CHECK(program.answer("x/9xb FFFFE") == "0FFFFE:  00  00\n");
    CHECK(program.answer("list 3,4") == "=> 3     FIRST   LDA     N\n   4             +JSUB   FACT\n");
    program.says("list DEEPER\nlist", "   23 ");
    program.says("disassemble MAIN", "=> 008000 <FIRST>            03200D    LDA     N\n"
                                     "   008003 <FIRST+0x3>        4B10802A  +JSUB   FACT\n");
    program.says("info symbol 8033", "008033 <DEEPER> at p.asm:18, which is FACT+0x9");
}

TEST_CASE("stepping follows a recursion by its depth", "[debugger]") {
    const Debugged program(factorial);
    program.says("step 2", "00802A <FACT> at p.asm:15");
    program.says("next 2\nprint A", "24");
    program.says("tbreak p.asm:23\nrun\nnext\nprint A", "A = 6 ");
    program.says("break FACT if A == 2\nrun\nbacktrace", "#0  00802A <FACT> at p.asm:15\n"
                                                         "#1  008041 <DEEPER+0xE> at p.asm:23\n"
                                                         "#2  008041 <DEEPER+0xE> at p.asm:23\n"
                                                         "#3  008003 <FIRST+0x3> at p.asm:4\n");
    program.says("break FACT if A == 2\nrun\ndelete\nfinish", "Returned with A = 2 ");
    program.says("break FACT if A == 2\nrun\nup\nfinish", "Returned with A = 6 ");
    program.says("break FACT\nrun\nprint N", "99");
    program.says("break FACT\nrun\nup\nprint N", "N = 4 ");
}

TEST_CASE("next gets over a long call that skips its argument", "[debugger]") {
    const Debugged program(R"(P START 0
        JSUB    WAIT
        WORD    100000
BACK    J       BACK
WAIT    STL     RETURN
LOOP    TIX     @RETURN
        JLT     LOOP
        LDA     #3
        ADDR    A,L
        RSUB
RETURN  RESW    1
        END
)");
    program.says("next\ninfo program", "<BACK> at p.asm:4, after 200005 steps");
    program.says("next\nreverse-next\ninfo program", "after 0 steps");
    program.says("break LOOP if X == 99999\nnext\nreverse-step 3\nprint X", "99998");
}

TEST_CASE("breakpoints and watchpoints stop where they should", "[debugger]") {
    const Debugged program(factorial);
    program.says("break FIRST\nrun", "Breakpoint 1, 008000");
    program.says("break FACT\nrun\ncontinue 2\ninfo breakpoints", "3 hits");
    program.says("break FACT\ndisable 1\nrun", "The program halted after 44 steps.");
    program.says("break FACT\ncondition 1 A == 1\nrun\nrun\nprint X", "X = 18 ");
    program.says("break FACT if *FFFFF\nrun", "in the condition");
    program.says("watch RESULT\nrun", "at p.asm:5 changes RESULT from 0 to 24");
    program.says("watch STACK if X == 12\nrun", "changes STACK+0xC from 0 to 32836");
    program.says("watch X\nrun\ncontinue", "changes X from 6 to 12");
    program.says("set RESULT = 24\nwatch RESULT\nrun", "The program halted");
    program.says("display A\nstep", "A = 4 ");
}

TEST_CASE("going backward finds earlier moments, and keeps what was set before them", "[debugger]") {
    const Debugged program(factorial);
    program.says("reverse-step", "Back at the start");
    program.says("run\nwatch RESULT\nreverse-continue\nprint RESULT", "RESULT = 0 ");
    program.says("run\nbreak FACT\nreverse-continue 2\nprint A", "A = 2 ");
    program.says("run\nwatch X\nreverse-continue\nprint X", "X = 6 ");
    program.says("break FACT if A == 1\nrun\nreverse-finish\nreverse-finish\nprint A", "A = 2 ");
    program.says("step\nset A = 3\ncontinue\nreverse-step 2\nprint RESULT", "RESULT = 6 ");
    program.says("step\nset A = 3\nreverse-step\ncontinue\nprint RESULT", "RESULT = 24 ");
    program.says("set F = -2.5\nrun\nreverse-continue\nprint F", "-2.5 (0xC02A00000000)");
}

TEST_CASE("a fault can be mended and the instruction tried again", "[debugger]") {
    const Debugged program("P START 0\n LDA #130\n DIV BY\n WD #1\n RSUB\nBY WORD 0\n END\n");
    const Outcome outcome = program.scratch.relload({"p.lm", "--debug"}, "run\nset BY = 2\ncontinue\n");
    CHECK(outcome.expect(0, {"p.asm:3: error: division by zero", "returned after 4 steps"}).output == "A");
    program.scratch.relload({"p.lm", "--debug"}, "run\n").expect(126, {"division by zero"});
}

TEST_CASE("the debugger follows overlays and shared modules", "[debugger]") {
    const auto program = Debugged::with_overlays();
    program.says("step", "<GET> at p.asm:9 in segment IN");
    program.says("stepi", "<GET@stub>");
    program.says("break PUT\nrun < input\ninfo overlays", "OUT, child of ROOT, in memory");
    program.says("break PUT\nrun < input\ncontinue 2\nprint/c A", "'c'");
    program.says("break PUT\nrun < input\nprint GET.LAST", "segment IN, which is not in memory");
    program.says("break AFTER", "waits for a shared module");
    program.says("break emit.asm:3\nrun < input\nrun", "<AFTER> at emit.asm:3 in emit.lm");
    program.says("break EMIT\nrun < input\nreverse-step", "+J      EMIT");
    program.says("watch GET.LAST\nrun < input\ncontinue", "changes LAST from 0 to 98");
}

TEST_CASE("wherever the debugger goes, the machine is as a plain run of that length leaves it",
          "[debugger]") {
    const unsigned seed = GENERATE(range(1U, 9U));
    std::mt19937 random(seed);
    const auto program = Debugged::with_overlays();
    const char* moves[]{"continue 3", "continue",     "step 7",          "stepi 5",         "next 3",
                        "next",       "reverse-next", "reverse-step 11", "reverse-continue"};
    std::string commands = "break GET\nbreak DELAY if X == 3500\nwatch GET.LAST\nstart < input\n";
    for (int count = 0; count < 16; ++count)
        commands.append(moves[random() % std::size(moves)]) += '\n';
    INFO(commands);

    const Scratch& scratch = program.scratch;
    const Outcome debugged =
        scratch.relload({"p.lm", "--debug", "--core", "core", "--report", "report"}, commands);
    const std::string report = scratch.read("report");
    const std::string steps = std::to_string(std::stoull(report.substr(report.find(R"("steps":)") + 8)));
    const Outcome plain =
        scratch.relload({"p.lm", "--max-steps", steps, "--core", "core2", "--report", "report2"}, "abcdefgh");
    const auto state_in = [&](const char* name) {
        return scratch.read(name).substr(scratch.read(name).find("steps"));
    };
    CHECK(state_in("report") == state_in("report2"));
    CHECK((scratch.read("core") == scratch.read("core2")));
    // What was printed stays printed, and is not printed again.
    CHECK(debugged.output.starts_with(plain.output));
    CHECK(std::string("abcdefgh").starts_with(debugged.output));
}

TEST_CASE("commands and the program's input never mix", "[debugger]") {
    const auto program = Debugged::with_overlays();
    const Scratch& scratch = program.scratch;
    CHECK(scratch.relload({"p.lm", "--debug"}, "run\ninfo program\n")
              .expect(0, {"run < FILE", "Ended (halted)"})
              .output.empty());
    scratch.write("twice.txt", "\xEF\xBB\xBF# a comment\r\nrun\r\nrun\r\n");
    CHECK(scratch.relload({"p.lm", "-x", "twice.txt", "--write", "01=out"}, "xy")
              .expect(0, {"halted"})
              .output.empty());
    CHECK(scratch.read("out") == "xy");
    CHECK(scratch.relload({"p.lm", "-x", "twice.txt"}, "xy").output == "xyxy");

    scratch.write("bad.txt", "step\nbreak\nprint NOPE\nrun\n");
    CHECK(scratch.relload({"p.lm", "-x", "bad.txt"}, "xy")
              .expect(125, {"bad.txt:3: error: no symbol"})
              .output.empty());
    scratch.relload({"p.lm", "-x", scratch.write("self.txt", "source self.txt\n")}).expect(125, {"32 deep"});
}

TEST_CASE("a failed command on standard input shows in the status, and the rest still run", "[debugger]") {
    const Debugged program(factorial);
    program.scratch.relload({"p.lm", "--debug"}, "print NOPE\nrun\n").expect(125, {"no symbol", "halted"});
    program.scratch.relload({"p.lm", "--debug"}, "run '>' \"a<b\"\n").expect(0, {"halted"});
}

TEST_CASE("source files are found where the user says", "[debugger]") {
    const Scratch scratch;
    scratch.linkedit({scratch.write("far/away/p.asm", factorial)}).expect(0);
    scratch.relload({"p.lm", "--debug"}, "list\ndirectory far/away\nlist\n")
        .expect(125, {"at p.asm:3", "cannot find p.asm", "=> 3     FIRST   LDA     N"});
}

TEST_CASE("a trace shows each instruction as it is when it runs", "[debugger]") {
    const Scratch scratch;
    // The third instruction stores A into the operand of the first.
    scratch.write("p.obj", "H^P^000000^00000F\nT^000000^0F^010007^190001^572FF9^290009^3B2FF1\nE^000000\n");
    CHECK(scratch.relload({"p.obj", "--trace", "--max-steps", "6"})
              .errors.starts_with("      1  000000  P               LDA     #7             A=000007\n"
                                  "      2  000003  P+0x3           ADD     #1             A=000008\n"
                                  "      3  000006  P+0x6           STCH    P+0x2          [000002]=08\n"
                                  "      4  000009  P+0x9           COMP    #9             CC<\n"
                                  "      5  00000C  P+0xC           JLT     P              PC=000000\n"
                                  "      6  000000  P               LDA     #8\n"));
}

#ifndef _WIN32
TEST_CASE("the walk-through finds the planted bug", "[debugger]") {
    check_transcript("docs/debugger.md", "examples/debugging");
}
#endif
