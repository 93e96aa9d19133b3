#pragma once

#include "common/module/module.hpp"

#include <algorithm>
#include <deque>

namespace sicxe {

/// The program or a shared module, in memory.
struct LoadedModule {
    LoadModule module;
    Address base = 0;
    /// The overlay segments in memory: a path down from the root.
    std::vector<SegmentNumber> resident{0};

    Address end() const { return base + module.header.length; }
    bool holds(Address address) const { return address >= base && address < end(); }

    bool is_resident(SegmentNumber segment) const {
        return std::find(resident.begin(), resident.end(), segment) != resident.end();
    }

    /// The resident segment that holds `address`; the root if none does.
    SegmentNumber segment_at(Address address) const {
        const std::vector<Segment>& segments = module.run_time.segments;
        for (const SegmentNumber number : resident)
            if (number != 0 && address - base - segments[number].offset < segments[number].length)
                return number;
        return 0;
    }
};

/// The program first, then its shared modules in the order loaded. None ever moves or leaves.
using LoadedModules = std::deque<LoadedModule>;

/// The module that `address` lies in, or null.
template <class Modules>
auto* module_at(Modules& modules, Address address) {
    const auto found = std::find_if(modules.begin(), modules.end(),
                                    [&](const LoadedModule& loaded) { return loaded.holds(address); });
    return found == modules.end() ? nullptr : &*found;
}

/// The overlay entry or imported call whose stub holds `offset`, or null.
template <class Entry>
const Entry* entry_at(const std::vector<Entry>& entries, Offset offset) {
    const auto found = std::partition_point(entries.begin(), entries.end(), [&](const Entry& entry) {
        return entry.stub + stub::size <= offset;
    });
    return found != entries.end() && found->stub <= offset ? &*found : nullptr;
}

/// One segment's undefined uses or imported terms, which a loaded module keeps in order of segment.
template <class Item>
std::span<const Item> of_segment(const std::vector<Item>& items, SegmentNumber number) {
    const auto first_past = [&](SegmentNumber bound) {
        return std::partition_point(items.begin(), items.end(),
                                    [&](const Item& item) { return item.segment < bound; });
    };
    return {first_past(number), first_past(number + 1)};
}

} // namespace sicxe
