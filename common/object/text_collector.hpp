#pragma once

#include "common/object/section.hpp"

#include <map>

namespace sicxe {

/// Collects a section's text, which may come out of order. Later bytes overwrite earlier ones.
class TextCollector {
public:
    /// Returns how many of the bytes were loaded already. They must end within `memory_size`.
    std::size_t add(Offset offset, ByteView bytes);

    /// The runs, as a ControlSection wants them. The collector is then ready for another section.
    std::vector<TextRun> take_runs();

private:
    /// Every byte at its own offset. It is kept between sections, and only `extents_` says what is in use.
    Bytes image_;
    /// The end of each run, by its start.
    std::map<Offset, Offset> extents_;
};

} // namespace sicxe
