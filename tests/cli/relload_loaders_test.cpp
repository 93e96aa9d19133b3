#include "tests/support/decks.hpp"
#include "tests/support/scratch.hpp"

#include <random>
#include <set>

using namespace sicxe;
using namespace sicxe::test;

namespace {

void share(const Scratch& scratch, const std::string& name, const std::vector<Section>& sections,
           Words more = {}) {
    more.insert(more.end(), {"--shared", scratch.write("shared.obj", deck(sections)), "-o", name + ".lm"});
    scratch.linkedit(more).expect(0);
}

void share_source(const Scratch& scratch, const std::string& name, std::string_view source, Words more = {}) {
    more.insert(more.end(), {"--shared", scratch.write(name + ".asm", source)});
    scratch.linkedit(more).expect(0);
}

std::size_t count_of(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
        ++count;
    return count;
}

/// Routine 0 is the main program. Each adds a shared word and its number to A, prints A, and calls its
/// children.
class CallTree {
public:
    static constexpr unsigned module_count = 3;

    explicit CallTree(unsigned seed) : random_(seed), routines_(6 + below(14)) {
        for (unsigned number = 1; number < routines_.size(); ++number) {
            Routine& routine = routines_[number];
            routine.parent = below(number);
            Routine& parent = routines_[routine.parent];
            routine.segment = below(3) == 0 ? parent.segment : number;
            // A shared module cannot call back into the program.
            routine.module = parent.module == 0 && below(2) == 0 ? 0 : 1 + below(module_count);
            for (unsigned calls = 1 + below(2); calls > 0; --calls)
                parent.calls.insert(parent.calls.begin() + below(size_of(parent.calls) + 1), number);
        }
    }

    std::string expected_output() const {
        std::string output;
        unsigned sum = 0;
        walk(0, sum, output);
        return output;
    }

    /// Module 0 is the program.
    std::string source_of(unsigned module) const {
        std::string source;
        for (unsigned number = 0; number < routines_.size(); ++number)
            if (routines_[number].module == module)
                source += routine_source(number);
        if (module != 0)
            append(source, "DATA{0} CSECT\n WORD {0}\n", module);
        return as_file(source, module == 0 ? "R0" : "");
    }

    /// With the same names and no references, so that modules which need each other can be linked.
    std::string stand_in_for(unsigned module) const {
        std::string source = formatted("DATA{} CSECT\n WORD 0\n", module);
        for (unsigned number = 0; number < routines_.size(); ++number)
            if (routines_[number].module == module)
                append(source, "R{} CSECT\n RSUB\n", number);
        return as_file(source, "");
    }

    std::string overlay_script(bool only_program) const {
        std::string script;
        for (unsigned number = 0; number < routines_.size(); ++number) {
            std::string sections;
            for (unsigned member = number; member < routines_.size(); ++member)
                if (routines_[member].segment == number && (!only_program || routines_[member].module == 0))
                    append(sections, "{}R{}", sections.empty() ? "" : ", ", member);
            if (!sections.empty() && number != 0)
                append(script, "PARENT S{}\n", routines_[routines_[number].parent].segment);
            if (!sections.empty())
                append(script, "SEGMENT S{}({})\n", number, sections);
        }
        return script;
    }

    std::string some_address() { return formatted("{:X}", below(0xF0000)); }

private:
    struct Routine {
        unsigned parent = 0;
        /// Named after its first routine.
        unsigned segment = 0;
        unsigned module = 0;
        std::vector<unsigned> calls;
    };

    unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }

    static unsigned data_for(unsigned number) { return 1 + number % module_count; }

    static std::string as_file(std::string source, std::string_view entry) {
        return source.replace(source.find("CSECT"), 5, "START 0") + formatted(" END {}\n", entry);
    }

    std::string routine_source(unsigned number) const {
        const std::vector<unsigned>& calls = routines_[number].calls;
        std::string source = formatted("R{0} CSECT\n EXTREF DATA{1}\n", number, data_for(number));
        for (const unsigned callee : std::set(calls.begin(), calls.end()))
            append(source, " EXTREF R{}\n", callee);
        append(source, " STL BACK\n +ADD DATA{}\n +ADD OWN\n WD #1\n", data_for(number));
        for (const unsigned callee : calls)
            append(source, " +JSUB R{}\n WD #1\n", callee);
        return source + formatted(" J @BACK\nOWN WORD {}\nBACK RESW {}\n", number, 1 + number % 5);
    }

    void walk(unsigned number, unsigned& sum, std::string& output) const {
        sum += data_for(number) + number;
        output += static_cast<char>(sum);
        for (const unsigned callee : routines_[number].calls) {
            walk(callee, sum, output);
            output += static_cast<char>(sum);
        }
    }

    std::mt19937 random_;
    std::vector<Routine> routines_;
};

} // namespace

TEST_CASE("a random call tree prints the same linked statically, overlaid and dynamically", "[loaders]") {
    const unsigned seed = GENERATE(range(1U, 13U));
    INFO("seed " << seed);
    const Scratch scratch;
    CallTree tree(seed);
    const std::string expected = tree.expected_output();

    Words sources{scratch.write("main.asm", tree.source_of(0))};
    for (unsigned module = 1; module <= CallTree::module_count; ++module) {
        share_source(scratch, formatted("m{}", module), tree.stand_in_for(module));
        sources.push_back(scratch.write(formatted("m{}.asm", module), tree.source_of(module)));
    }
    CHECK(scratch.prints(sources, tree.some_address()) == expected);
    sources.push_back(scratch.write("tree.lnk", tree.overlay_script(false)));
    CHECK(scratch.prints(sources, tree.some_address()) == expected);

    for (unsigned module = 1; module <= CallTree::module_count; ++module)
        share_source(scratch, formatted("m{}", module), tree.source_of(module),
                     {"-d", formatted("DYNAMIC m{}, m{}", module % 3 + 1, (module + 1) % 3 + 1)});
    CHECK(scratch.prints({"main.asm", "-d", "DYNAMIC m1, m2, m3"}, tree.some_address()) == expected);
    CHECK(scratch.relload({"out.lm", tree.some_address(), "--bind-now"}).expect(0).output == expected);

    scratch.write("tree.lnk", tree.overlay_script(true));
    CHECK(scratch.prints({"main.asm", "tree.lnk", "-d", "DYNAMIC m1, m2, m3"}, tree.some_address()) ==
          expected);
}

TEST_CASE("a segment is loaded afresh, and only when it is out", "[loaders]") {
    const Scratch scratch;
    // Prints its counter, which starts at '1', and adds one to it.
    const Section left("LEFT", "03200C DD0001 190001 0F2003 4F0000 000031");
    scratch.write("a.obj", deck({caller({"LEFT", "LEFT", "RIGHT", "LEFT"}), left, printer("RIGHT", 'r')}));
    scratch.write("tree.lnk", "SEGMENT ROOT(MAIN)\nSEGMENT L(LEFT)\nPARENT ROOT\nSEGMENT R(RIGHT)\n");
    CHECK(scratch.prints({"a.obj", "tree.lnk"}) == "12r1");

    const std::string trace = scratch.relload({"out.lm", "--trace"}).errors;
    CHECK(count_of(trace, "load segment L ") == 2);
    CHECK(count_of(trace, "SVC") == 3);
    scratch.relload({"out.lm", "--profile"})
        .expect(0, {"15   50.0%  LEFT     segment L", "3   10.0%  RIGHT    segment R"});
}

TEST_CASE("evicting a segment whose call has not returned is a fault", "[loaders]") {
    const Scratch scratch;
    const Section left = Section("LEFT", "4B100000 4F0000").modified(1, 5, "+HELPER");
    scratch.write("a.obj",
                  deck({caller({"LEFT"}), left, printer("HELPER", 'h', "RIGHT"), printer("RIGHT", 'r')}));
    scratch.write("tree.lnk", "SEGMENT ROOT(MAIN)\nSEGMENT WEST(LEFT)\nPARENT ROOT\nSEGMENT EAST(RIGHT)\n");
    scratch.linkedit({"a.obj", "tree.lnk"}).expect(0);
    scratch.relload({"a.lm"}).expect(126,
                                     {"in segment EAST would evict segment WEST", "HELPER was called from"});
}

TEST_CASE("after the first call, a shared routine costs one jump", "[loaders]") {
    const Scratch scratch;
    share(scratch, "one", {printer("ONE", '1')});
    scratch.write("m.obj", caller({"ONE", "ONE", "ONE"}).records());
    CHECK(scratch.prints({"m.obj", "-d", "DYNAMIC one"}) == "111");
    // Each call is JSUB, the stub's J and three instructions; then the halt, and one SVC if binding is lazy.
    CHECK(contains(scratch.relload({"out.lm", "--report", "-"}).output, R"("steps":17,)"));
    CHECK(contains(scratch.relload({"out.lm", "--report", "-", "--bind-now"}).output, R"("steps":16,)"));
}

TEST_CASE("a module has one copy, whatever names and users it has", "[loaders]") {
    const Scratch scratch;
    share(scratch, "counter", {Section("NEXT", "03200C DD0001 190001 0F2003 4F0000 000031")});
    share(scratch, "user", {printer("VIA", 'v', "NEXT")}, {"-d", "DYNAMIC counter.lm"});
    CHECK(scratch.prints({scratch.write("m.obj", caller({"NEXT", "VIA", "NEXT"}).records()), "-d",
                          "DYNAMIC COUNTER, user"}) == "1v23");
}

TEST_CASE("a shared module that will not do is named, with where it was looked for", "[loaders]") {
    const Scratch scratch;
    share(scratch, "part", {printer("ONE", '1')});
    scratch.write("app/m.obj", caller({"ONE"}).records());
    scratch.linkedit({"app/m.obj", "-d", "DYNAMIC part", "--floats", "book", "-o", "app/m.lm"}).expect(0);
    const auto fails_with = [&](Words phrases) {
        phrases.insert(phrases.end(), {"part.lm", "looked in app and lib"});
        scratch.relload({"app/m.lm", "-L", "lib"}).expect(126, phrases);
        scratch.relload({"app/m.lm", "-L", "lib", "--bind-now"}).expect(125, phrases);
    };
    fails_with({"cannot find", "ONE"});
    scratch.write("lib/part.lm", scratch.read("part.lm").substr(0, 60));
    fails_with({"damaged"});
    scratch.linkedit({"shared.obj", "-o", "lib/part.lm"}).expect(0);
    fails_with({"--shared"});
    share(scratch, "lib/part", {printer("ONCE", '1')});
    fails_with({"does not define ONE", "did you mean ONCE?"});
    share(scratch, "lib/part", {printer("ONE", '1')}, {"--floats", "ieee"});
    fails_with({"has ieee floats", "uses book"});

    share(scratch, "lib/part", {printer("ONE", '1')});
    CHECK(scratch.relload({"app/m.lm", "-L", "lib"}).expect(0).output == "1");
    scratch.relload({"app/m.lm", "-L", "lib", "--write", "05=lib/part.lm"})
        .expect(125, {"will not write over"});
}

TEST_CASE("a shared module settles the float format only while no float has been stored", "[loaders]") {
    const Scratch scratch;
    share(scratch, "half", {printer("HALF", 'h')});
    scratch.write("m.asm", "M START 0\n EXTREF HALF\n RD #0\n COMP #0\n JEQ CALL\n FLOAT\n STF X1\n"
                           "CALL +JSUB HALF\nHALT J HALT\nX1 RESW 2\n END\n");
    scratch.linkedit({"m.asm", "-d", "DYNAMIC half"}).expect(0);
    share_source(scratch, "half", "HALF START 0\n LDF C\n FIX\n WD #1\n RSUB\nC FLOT 65.5\n END\n",
                 {"--floats", "ieee"});
    CHECK(scratch.relload({"m.lm"}).expect(0).output == "A");
    scratch.relload({"m.lm"}, "1").expect(126, {"half.lm has ieee floats", "--floats ieee"});
    CHECK(scratch.relload({"m.lm", "--floats", "ieee"}, "1").expect(0).output == "A");
}

TEST_CASE("a shared module goes as high as it can", "[loaders]") {
    const Scratch scratch;
    share(scratch, "any", {printer("ANY", 'a')});
    share(scratch, "low", {Section("LOW", "500009 DD0001 4F0000 6C").modified(1, 4)});
    scratch.write("m.obj", caller({"ANY", "LOW"}).records());
    CHECK(scratch.prints({"m.obj", "-d", "DYNAMIC any, low"}, "0") == "al");
    scratch.relload({"out.lm", "0", "--trace"}).expect(0, {"any.lm at 0FFFF7", "low.lm at 007FF6"});
    scratch.relload({"out.lm", "FFFE5", "--trace"}).expect(0, {"any.lm at 0FFFDC"});

    scratch.write("m.obj", caller({"LOW"}).with_length(0x8000).records());
    scratch.linkedit({"m.obj", "-d", "DYNAMIC low"}).expect(0);
    scratch.relload({"m.lm"}).expect(126, {"no room", "low.lm", "to 007FF6"});
}

TEST_CASE("SVC 10 places the arguments once", "[loaders]") {
    const Scratch scratch;
    scratch.write("p.obj", Section("P", "B0A0 AC45 B0A0 3F2FFD").records());
    const Outcome outcome =
        scratch.relload({"p.obj", "--range", "FFFE9-FFFFF", "--registers", "--", "-x", ""}).expect(0);
    CHECK(outcome.output.starts_with("0FFFE0                      xx0FFF F60FFFFC\n"
                                     "0FFFF0  0FFFFFxx xxxx702E 6F626Axx 2D78xxxx\n"
                                     "A   000003  3\n"));
    CHECK(contains(outcome.output, "S   0FFFEA  1048554\nT   0FFFEA"));
}

TEST_CASE("SVC 11 hands out memory around the program, and none that is in use", "[loaders]") {
    const Scratch scratch;
    const auto taking = [&](std::uint32_t size, const char* address) {
        scratch.write("p.obj", Section("P", formatted("032005 B0B0 3F2FFD {:06X}", size)).records());
        return scratch.relload({"p.obj", address, "--registers"}).expect(0).output.substr(4, 6);
    };
    CHECK(taking(0x10, "0") == "0FFFF0");
    CHECK(taking(0x10, "FFFF0") == "0FFFE0");
    CHECK(taking(0xFFFF5, "0") == "00000B");
    CHECK(taking(0xFFFF6, "0") == "000000");
    CHECK(taking(0xFFFFFF, "0") == "000000");

    scratch.write("p.obj", Section("P", "010010 571FFFF8 B0B0 3F2FFD").records());
    scratch.relload({"p.obj"}).expect(126, {"0FFFF0-0FFFFF", "has stored into 0FFFF8"});
}

TEST_CASE("SVC 12 finds a routine by the name that the program gives", "[loaders]") {
    const Scratch scratch;
    share(scratch, "first", {printer("ONE", '1')});
    share(scratch, "second", {printer("ONE", 'x'), printer("TWO", '2')});
    share(scratch, "three", {printer("THREE", '3')});
    scratch.write("m.asm", R"(M START 0
        EXTREF ONE,ARGV
NEXT    TIXR   X
        RMO    X,A
        +JSUB  ARGV
        COMP   #0
HALT    JEQ    HALT
        SVC    12
        STA    TARGET
        JSUB   @TARGET
        J      NEXT
        +JSUB  ONE
TARGET  RESW   1
        END
)");
    scratch.linkedit({"m.asm", "-d", "DYNAMIC first"}).expect(0);
    CHECK(scratch.relload({"m.lm", "--", "ONE", "second:ONE", "ONE", "TWO", "THREE"}).expect(0).output ==
          "1x123");
    scratch.relload({"m.lm", "--", "TWO"}).expect(126, {"cannot find shared module TWO.lm"});
    scratch.relload({"m.lm", "--", "first:TWO"}).expect(126, {"first.lm does not define TWO"});
    scratch.relload({"m.lm", "--", "first:"}).expect(126, {"module:ROUTINE"});
}

TEST_CASE("the other services are faults", "[loaders]") {
    const Scratch scratch;
    const auto run = [&](std::string_view code) {
        return scratch.relload({scratch.write("p.obj", Section("P", code).records()), "--report", "-"});
    };
    CHECK(
        contains(run("012002 B0D0 6E6F1B00").expect(126, {"error: no\\x1B\n"}).output, R"("kind":"raised")"));
    run("1D0001 B0D0").expect(126, {"FFFFFF, which is not the address of a string"});
    run("B080").expect(126, {"SVC 8", "only in the stubs"});
    run("B090").expect(126, {"SVC 9", "only in the stubs"});
}

TEST_CASE("the linking loader takes relload's options and statuses", "[loaders]") {
    const Scratch scratch;
    scratch.write("m.obj", caller({"ONE"}).records());
    scratch.linkedit({"--run", "m.obj", "--report", "r.json"}).expect(125, {"ONE"});
    CHECK(contains(scratch.read("r.json"), R"("outcome":"refused")"));

    scratch.write("far/away/z.asm", "Z START 0\n DIV #0 . oops\n END\n");
    scratch.linkedit({"--run", "far/away/z.asm"}).expect(126, {"z.asm:2: error:", "oops"});

    scratch.write("one.obj", printer("ONE", '1').records());
    scratch.linkedit({"--run", "m.obj", "one.obj", "--core", "one.obj"}).expect(125, {"will not write over"});
    const Outcome outcome = scratch.linkedit(
        {"--run", "--origin", "4000", "m.obj", "one.obj", "--max-steps", "3", "--range", "MAIN"});
    CHECK(outcome.expect(124, {"ONE+0x6"}).output == "1\n004000  4B104007 3F2FFD\n");
}
