#pragma once

#include "linkedit/assembler/problems.hpp"
#include "linkedit/assembler/program.hpp"

namespace sicxe::linkedit::assembler {

/// Parses every line and binds every name. Nothing has an address yet.
Program read_source(const InputFile& source, bool standard_sic, Problems& problems);

} // namespace sicxe::linkedit::assembler
