#pragma once

#include "common/object/section.hpp"

namespace sicxe {

/// Appends the section's records in the textbook's columns. A record with a name longer than six uses `^`.
/// A T record ends at each of `record_breaks` (in order), and where a line's bytes would not fit in it.
void append_records(std::string& deck, const ControlSection& section,
                    std::span<const Offset> record_breaks = {});

} // namespace sicxe
