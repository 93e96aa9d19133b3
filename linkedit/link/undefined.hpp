#pragma once

#include "linkedit/link/symbols.hpp"

namespace sicxe::linkedit {

/// One error for each undefined name, with the places that use it and the likeliest way to mend it.
void report_undefined(const Selection& selection, const SymbolTable& symbols, const LinkContext& context);

/// Adds notes on why nothing defines `name`: a missing EXTDEF, a near spelling, a section that was left out.
void add_hints(Diagnostic& diagnostic, std::string_view name, const Selection& selection,
               const SymbolTable& symbols);

} // namespace sicxe::linkedit
