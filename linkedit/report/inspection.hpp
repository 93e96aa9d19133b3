#pragma once

#include "linkedit/link/program.hpp"

namespace sicxe::linkedit {

/// For --inspect: describes and disassembles each input as it is. Directives are shown and not obeyed, but a
/// member or a library that the command line names is an input too.
std::string inspect(const EditorOptions& options, const LinkContext& context);

} // namespace sicxe::linkedit
