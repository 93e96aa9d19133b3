// Runs the commands that a Markdown page shows, and holds the page to what they print.
//
// A block fenced as ```console is one shell, started in the scratch folder with the tools on the PATH:
//
//     $ command         what is run; `$?` and `cd` carry over to the block's next command
//     > more of it      a continuation, as for a here-document; so is the line after a final backslash
//     output            standard output and error together; blanks at the end of a line do not count
//     ...               stands for any number of lines
//     (relload) text    output as well, but the text is also a line of the command's standard input
//
// A command that fails without printing anything fails the test, unless the next one looks at `$?`.
//
// A block whose fence says file=NAME, as in ```asm file=hello.asm, is written to that file when it is
// reached. If the copied folder came with that file, the block must match it instead, so that the two cannot
// drift apart. Every other block is left alone.
#pragma once

#include <string>

namespace sicxe::test {

#ifndef _WIN32
/// Both paths are relative to the project. The contents of `folder`, if given, are copied in first.
void check_transcript(const std::string& page, const std::string& folder = {});
#endif

} // namespace sicxe::test
