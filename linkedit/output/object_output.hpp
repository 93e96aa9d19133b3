#pragma once

#include "linkedit/link/link.hpp"

namespace sicxe::linkedit {

/// The program as one control section at its origin. A partial link also keeps its definitions, its open
/// references and its weak names. The link has no overlays and no shared modules.
std::string object_deck(const Link& link, bool is_partial, Diagnostics& diagnostics);

} // namespace sicxe::linkedit
