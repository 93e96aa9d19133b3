#include "tests/support/decks.hpp"
#include "tests/support/scratch.hpp"

using namespace sicxe;
using namespace sicxe::test;

namespace {

const std::string main_and_one = deck({caller({"ONE"}), printer("ONE", '1')});

Section high_printer() {
    return Section("HIGH", "501009 DD0001 4C0000 48").starting_at(0x1000);
}

} // namespace

TEST_CASE("the textbook's PROGA, PROGB and PROGC agree on their five words", "[linking]") {
    const Scratch scratch;
    scratch.copy_from_project("examples/textbook");
    scratch.linkedit({"proga.obj", "progb.obj", "progc.obj", "-o", "module.lm"}).expect(0);
    const std::string memory = scratch.loaded("module.lm", 0x4000);
    for (const Address address : {0x4054U, 0x40D3U, 0x4124U})
        CHECK(hex_at(memory, address, 15) == "004126000008004051000004000083");
}

TEST_CASE("the three-section COPY copies a file at the bottom, the middle and the top of memory",
          "[linking]") {
    const Scratch scratch;
    scratch.copy_from_project("examples/textbook");
    scratch.linkedit({"copy.obj"}).expect(0);
    scratch.write("F1.dev", {"one\0two", 7});
    scratch.relload({"copy.lm", GENERATE("0", "0x8000", "FEF86")}).expect(0);
    CHECK(scratch.read("05.dev") == "onetwoEOF");
    scratch.relload({"copy.lm", "FEF87"}).expect(125, {"FEF86"});
}

TEST_CASE("the output is named after the first input, in the current directory", "[linking]") {
    const Scratch scratch;
    scratch.linkedit({scratch.write("sub/my prog.OBJ", main_and_one)}).expect(0);
    CHECK(scratch.relload({"my prog.lm"}).expect(0).output == "1");
    scratch.linkedit({"-", "--format", "bin"}, main_and_one).expect(0);
    CHECK(hex_at(scratch.read("a.bin"), 0, 99) == "4B1000073F2FFD010031DD00014F0000");
}

TEST_CASE("a response file holds more arguments", "[linking]") {
    const Scratch scratch;
    scratch.write("a b.obj", main_and_one);
    scratch.write("inner.rsp", "-d 'CHANGE ONE, TWO'");
    CHECK(scratch.prints(
              {"@" + scratch.write("args.rsp", "\xEF\xBB\xBF# inputs\r\n\"a b.obj\"  @inner.rsp\r\n")}) ==
          "1");
    scratch.linkedit({"@" + scratch.write("loop.rsp", "@loop.rsp")}).expect(2, {"nested"});
    scratch.linkedit({"@args.rsp", "-o", "args.rsp"}).expect(1, {"will not write over"});
}

TEST_CASE("wrong usage has its own status and leads to the fix", "[linking]") {
    const Scratch scratch;
    scratch.linkedit({}).expect(2, {"no input"});
    scratch.linkedit({"a.obj", "--orgin", "0"}).expect(2, {"did you mean --origin?"});
    scratch.linkedit({"a.obj", "--wer"}).expect(2, {"unknown option --wer"});
    scratch.linkedit({"a.obj", "-o"}).expect(2, {"missing"});
    scratch.linkedit({"a.obj", "--origin", "100000"}).expect(2, {"0 to FFFFF"});
    scratch.linkedit({"a.obj", "--dump"}).expect(2, {"add --run"});
    scratch.linkedit({"a.obj", "-c"}).expect(2, {"only source"});
    CHECK(contains(scratch.linkedit({"--help"}).expect(0).output, "Examples:"));
    CHECK(scratch.linkedit({"--version"}).expect(0).output.starts_with("linkedit 1."));
}

TEST_CASE("the entry point is the first transfer address that nothing calls", "[linking]") {
    const Scratch scratch;
    scratch.write("a.obj", deck({printer("ONE", '1').entered_at(), caller({"ONE", "TWO"}),
                                 printer("TWO", '2').entered_at()}));
    CHECK(scratch.prints({"a.obj"}) == "12");
    scratch.write("b.obj", printer("SPARE", 's').entered_at().records());
    scratch.linkedit({"a.obj", "b.obj"}).expect(0, {"warning: MAIN and SPARE each give a transfer address"});
    CHECK(scratch.relload({"a.lm"}).output == "12");
    scratch.refuses({"a.obj", "b.obj", "--werror"}, {"error: MAIN and SPARE"});
    CHECK(scratch.prints({"a.obj", "b.obj", "-e", "SPARE"}) == "s");
    CHECK(scratch.prints({scratch.write("none.obj", deck({printer("A", 'a'), printer("B", 'b')}))}) == "a");
}

TEST_CASE("a fixed section stays where it was assembled", "[linking]") {
    const Scratch scratch;
    scratch.write("main.obj", caller({"HIGH"}).records());
    scratch.write("high.obj", high_printer().records());
    CHECK(scratch.prints({"main.obj", "high.obj"}, "0") == "H");
    scratch.relload({"out.lm", "8000"}).expect(125, {"section HIGH is fixed at 001000", "--movable"});
    scratch.refuses({"main.obj", "high.obj", "--origin", "2000"},
                    {"high.obj:1:", "already reached 002007", "--movable"});

    scratch.linkedit({"main.obj", "high.obj", "-o", "all.obj"}).expect(0);
    CHECK(scratch.relload({"all.obj"}).expect(0).output == "H");
    scratch.relload({"all.obj", "8000"}).expect(125, {"fixed"});
}

TEST_CASE("option --movable vouches for a section that looks fixed, and the module remembers", "[linking]") {
    const Scratch scratch;
    scratch.write("a.obj", deck({caller({"ONE"}), printer("ONE", '1').starting_at(0x1000)}));
    scratch.linkedit({"a.obj", "--movable"}).expect(0);
    CHECK(scratch.prints({"a.lm"}) == "1");
}

TEST_CASE("only a program of one section grows to hold its text", "[linking]") {
    const Scratch scratch;
    scratch.write("short.obj", printer("P", 'p').with_length(3).records());
    scratch.linkedit({"short.obj"})
        .expect(0, {"short.obj:2: warning: the T record ends at 000009", "length 000003"});
    CHECK(scratch.relload({"short.lm"}).output == "p");
    scratch.refuses({"short.obj", scratch.write("q.obj", printer("Q", 'q').records())},
                    {"short.obj:2: error:"});
}

TEST_CASE("an undefined symbol comes with its uses and a near spelling", "[linking]") {
    const Scratch scratch;
    scratch.write("a.obj", deck({caller({"SORTED", "OTHER", "SORTED"}), printer("SORTEE", 's')}));
    CHECK(scratch.linkedit({"a.obj"}).errors ==
          "a.obj:5: error: undefined symbol SORTED, used in section MAIN\n"
          "a.obj:7: note: also used in section MAIN\n"
          "note: did you mean SORTEE?\n"
          "a.obj:6: error: undefined symbol OTHER, used in section MAIN\n");
    scratch.refuses({scratch.write("idle.obj", printer("P", 'p').referring_to("IDLE").records())},
                    {"idle.obj:2:", "IDLE"});
    scratch.refuses({scratch.write("std.obj", caller({"PUTIN"}).records())}, {"did you mean PUTINT?"});
    scratch.write("hidden.asm", "LIB START 0\nHELPER RSUB\n END\n");
    scratch.refuses({scratch.write("user.obj", caller({"HELPER"}).records()), "hidden.asm"},
                    {"add EXTDEF HELPER"});
}

TEST_CASE("a duplicate comes with both places", "[linking]") {
    const Scratch scratch;
    scratch.write("a.obj", main_and_one);
    scratch.refuses({"a.obj", scratch.write("b.obj", printer("B", 'b').defining("ONE").records())},
                    {"b.obj:2: error: ONE is defined twice", "a.obj:6: note:"});
    scratch.refuses({scratch.write("c.obj", printer("C", 'c').defining("X", 0).defining("X", 3).records())},
                    {"c.obj:3:", "c.obj:2:"});
}

TEST_CASE("what does not fit is refused", "[linking]") {
    const Scratch scratch;
    scratch.write("big.obj",
                  deck({Section("A", "00").with_length(0x90000), Section("B", "00").with_length(0x90000)}));
    scratch.refuses({"big.obj"}, {"big.obj:4:", "would end at 120000", "1 MiB"});
    scratch.write("narrow.obj", deck({Section("P", "030000").with_length(0x2000).modified(1, 3, "+FAR"),
                                      printer("FAR", 'f')}));
    scratch.refuses({scratch.write("end.obj", printer("P", 'p').defining("PAST", 9).records()), "-e", "PAST"},
                    {"just past the end"});
    scratch.refuses({"narrow.obj"}, {"narrow.obj:4:", "0 to FFF", "is 2000"});
}

TEST_CASE("files that are not input are named for what they are", "[linking]") {
    const Scratch scratch;
    scratch.refuses(
        {scratch.write("empty.obj", ""), "absent.obj",
         scratch.write("wide.obj", std::string("\xFF\xFEH\0", 4))},
        {"empty.obj:1: error: the file has no control section", "absent.obj: error: cannot read", "UTF-16"});
    scratch.refuses({scratch.write("notes.txt", "\x1B[2Jwords\n")}, {"notes.txt:1:", "\\x1B[2J"});
    scratch.refuses({scratch.write("notes.lnk", ". only a comment\n")}, {"no control section"});
}

TEST_CASE("reserved storage takes no room, and --strip leaves out only the tables", "[linking]") {
    const Scratch scratch;
    scratch.write("a.obj", deck({caller({"ONE"}).with_length(0xF0000), printer("ONE", '1')}));
    scratch.linkedit({"a.obj"}).expect(0);
    CHECK(scratch.prints({"a.obj", "--strip"}) == "1");
    CHECK(scratch.read("a.lm").size() < 400);
    CHECK(scratch.read("out.lm").size() < scratch.read("a.lm").size());
    scratch.refuses({"out.lm"}, {"stripped"});
}

TEST_CASE("obj output is one section in the textbook's columns", "[linking]") {
    const Scratch scratch;
    scratch.write("a.obj", main_and_one);
    CHECK(scratch.linkedit({"a.obj", "--origin", "2000", "--format", "obj", "-o", "-"}).expect(0).output ==
          "HMAIN  002000000010\nT002000104B1020073F2FFD010031DD00014F0000\nM00200105\nE002000\n");
    scratch.write("part.obj", printer("PART", 'p', "ELSEWHERE").defining("ALIAS", 3).records());
    CHECK(scratch.linkedit({"part.obj", "-r", "--format", "obj", "-o", "-"}).expect(0).output ==
          "HPART  00000000000A\nDALIAS "
          "000003\nR^ELSEWHERE\nT0000000A010070DD00013F100000\nM^000007^05^+ELSEWHERE\nE\n");
    scratch.linkedit({"part.obj", "-d", "NOCALL ELSEWHERE", "-o", "p.bin"})
        .expect(0, {"warning: the NOCALL name ELSEWHERE"});
    scratch.linkedit({"part.obj", "-r", "-o", "p.bin"}).expect(1, {"ELSEWHERE"});
}

TEST_CASE("boot output has a jump in front only if it needs one", "[linking]") {
    const Scratch scratch;
    const auto stream_of = [&](const std::string& records) {
        return scratch.linkedit({"-", "--format", "boot", "-o", "-"}, records).expect(0).output;
    };
    CHECK(stream_of(main_and_one) == "4B1000873F2FFD010031DD00014F0000\n\x04");
    CHECK(stream_of(deck({printer("ONE", '1'), caller({"ONE"})})) ==
          "3F10008D010031DD00014F00004B1000843F2FFD\n\x04");
    scratch.linkedit({"-", "-o", "high.boot"}, high_printer().records())
        .expect(1, {"000080", "HIGH is fixed"});
}

TEST_CASE("option --gc-sections keeps what the entry point reaches", "[linking]") {
    const Scratch scratch;
    scratch.write("a.obj", deck({printer("DEAD", 'd', "ABSENT"), caller({"ONE"}), printer("ONE", '1')}));
    scratch.linkedit({"a.obj", "--gc-sections", "-o", "small.bin"}).expect(0);
    CHECK(scratch.read("small.bin").size() == 16);
    CHECK(scratch.prints({"a.obj", "--gc-sections"}) == "1");
}

TEST_CASE("an overlay tree refuses the references that it could not serve", "[linking]") {
    const Scratch scratch;
    scratch.write("tree.lnk", "SEGMENT ROOT(MAIN)\nSEGMENT L(LEFT)\nPARENT ROOT\nSEGMENT R(RIGHT)\n");
    const std::string leaves = deck({printer("LEFT", 'l'), printer("RIGHT", 'r')});
    scratch.refuses({scratch.write("a.obj", deck({caller({"LEFT"}), printer("LEFT", 'l', "RIGHT"),
                                                  printer("RIGHT", 'r')})),
                     "tree.lnk"},
                    {"section LEFT in segment L refers to RIGHT in segment R", "another branch"});
    scratch.refuses(
        {scratch.write("b.obj", Section("MAIN", "03100000").modified(1, 5, "+LEFT").records() + leaves),
         "tree.lnk"},
        {"b.obj:4:", "data reference to LEFT"});
    scratch.write("c.obj", caller({"LEFT", "RIGHT"}).records() + leaves);
    scratch.refuses({"c.obj", "tree.lnk", "-d", "SEGMENT S(LEFT, RIGHTT)"},
                    {"in both segment L and segment S", "did you mean RIGHT?"});
    scratch.refuses({"c.obj", "tree.lnk", "-d", "PARENT ROOTT"}, {"did you mean ROOT?"});
    scratch.linkedit({"c.obj", "tree.lnk", "-o", "c.bin"}).expect(1, {"overlays"});
    CHECK(scratch.prints({"c.obj", "tree.lnk", "-e", "RIGHT"}) == "r");
}
