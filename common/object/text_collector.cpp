#include "common/object/text_collector.hpp"

#include <algorithm>

namespace sicxe {

std::size_t TextCollector::add(Offset offset, ByteView bytes) {
    if (bytes.empty())
        return 0;
    const Offset end = offset + size_of(bytes);
    if (image_.size() < end)
        image_.resize(std::max<std::size_t>(end, 2 * image_.size()));
    std::copy(bytes.begin(), bytes.end(), image_.begin() + offset);

    if (!extents_.empty() && extents_.rbegin()->second == offset) {
        extents_.rbegin()->second = end;
        return 0;
    }
    auto extent = extents_.upper_bound(offset);
    if (extent != extents_.begin() && std::prev(extent)->second >= offset)
        --extent;
    std::size_t overwritten = 0;
    Offset merged_start = offset;
    Offset merged_end = end;
    for (; extent != extents_.end() && extent->first <= end; extent = extents_.erase(extent)) {
        overwritten += std::min(end, extent->second) - std::max(offset, extent->first);
        merged_start = std::min(merged_start, extent->first);
        merged_end = std::max(merged_end, extent->second);
    }
    extents_.emplace_hint(extent, merged_start, merged_end);
    return overwritten;
}

std::vector<TextRun> TextCollector::take_runs() {
    std::vector<TextRun> runs;
    runs.reserve(extents_.size());
    for (const auto& [start, end] : extents_)
        runs.push_back({start, Bytes(image_.begin() + start, image_.begin() + end)});
    extents_.clear();
    return runs;
}

} // namespace sicxe
