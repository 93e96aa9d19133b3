// What a module remembers so that linkedit can take it apart again, and so that places can be named.
#pragma once

#include "common/module/module.hpp"
#include "common/object/section.hpp"

namespace sicxe {

struct PlacedSection {
    /// As it was before the link, with its text unrelocated.
    std::shared_ptr<const ControlSection> section;
    Offset offset = 0;
    SegmentNumber segment = 0;
    /// 0 for a section given as input. Otherwise a search took it, with the others of this number.
    std::uint32_t search_group = 0;
    /// Those of the later members that held the same section.
    std::vector<std::uint32_t> later_groups{};
};

struct EditorTables {
    /// In link order, which within a segment is also that of their offsets. Stubs belong to no section.
    std::vector<PlacedSection> sections;
    /// What ENTRY named; empty if there was none.
    std::string entry_name;
    /// Whether --origin set the origin, as opposed to the first section's start.
    bool origin_was_given = false;
};

Bytes encode_tables(const EditorTables& tables);

/// Gives back whole, valid sections, each with the module's name as its origin.
/// A stripped module has none. Throws Failure.
EditorTables read_tables(const LoadModule& module);

} // namespace sicxe
