// Directives for the linkage editor that stand in source.
#pragma once

#include "linkedit/assembler/line_splitter.hpp"
#include "linkedit/assembler/program.hpp"

namespace sicxe::linkedit::assembler {

/// Throws Problem.
PassedDirective read_passed_directive(const Fields& fields, const Location& location);

/// What an END means whose operand is external.
PassedDirective entry_directive(std::string_view name, const Location& location);

} // namespace sicxe::linkedit::assembler
