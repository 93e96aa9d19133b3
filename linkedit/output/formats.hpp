// A link in the formats that other tools read. Each throws Failure for what its format cannot hold.
#pragma once

#include "linkedit/link/link.hpp"

namespace sicxe::linkedit {

/// For every format but `lib`.
Bytes encode_output(const Link& link, OutputFormat format, bool is_partial, Diagnostics& diagnostics);

} // namespace sicxe::linkedit
