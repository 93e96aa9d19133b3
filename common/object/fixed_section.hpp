// Many assemblers write no M records, and moving their output would break it without a word. A section with
// none is fixed if it was assembled for a particular address, or if its code holds its own addresses.
#pragma once

#include "common/object/section.hpp"

namespace sicxe {

/// For a section with no M record and no mask: why it cannot move, or empty if it can.
std::string why_fixed(const ControlSection& section);

/// "section COPY is fixed at 001000, because ...".
std::string explain_fixed(const ControlSection& section);

} // namespace sicxe
