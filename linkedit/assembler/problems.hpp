// What is wrong with a source file. A problem knows its place only as a view into the file's text, so the
// passes carry no line numbers for it; at the end all are put in the file's order and given their lines.
#pragma once

#include "common/support/diagnostics.hpp"
#include "common/support/input_file.hpp"

namespace sicxe::linkedit::assembler {

/// Thrown to give up on one statement.
struct Problem {
    std::string_view part;
    std::string message;
    std::string fix{};
    /// Other places to point at, each with its note.
    std::vector<std::pair<std::string_view, std::string>> related{};
    Severity severity = Severity::error;
};

/// Thrown when no further error would be shown, or none could be trusted.
struct Abandoned {};

class Problems {
public:
    /// Throws Abandoned once there are more errors than a run shows.
    void add(Problem problem);
    void warn(std::string_view part, std::string message, std::string fix);

    bool has_errors() const { return errors_ != 0; }

    std::vector<Diagnostic> located_in(const InputFile& source) const;

private:
    std::vector<Problem> problems_;
    std::size_t errors_ = 0;
};

} // namespace sicxe::linkedit::assembler
