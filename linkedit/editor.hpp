// One run of linkedit: its inputs in order, cut into steps by SAVE and REPLACE.
#pragma once

#include "linkedit/options.hpp"

namespace sicxe::linkedit {

/// Does what the options ask and writes every output, or throws Failure or Stopped and changes nothing.
/// For --run it returns the module instead of writing it.
std::optional<InputFile> edit(const EditorOptions& options, OutputGuard& guard, Diagnostics& diagnostics);

} // namespace sicxe::linkedit
