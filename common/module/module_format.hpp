// For the files that read and write the parts of a load module.
#pragma once

#include "common/module/archive.hpp"

namespace sicxe {

/// The CR LF in the magic shows up a copy that was made in text mode.
inline constexpr FileFormat module_format{"load module", "\x89SICLM\r\n", 1};

} // namespace sicxe
