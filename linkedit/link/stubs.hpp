// A call whose target may not be in memory yet, in an overlay or in a shared module, goes to a stub in the
// root. This pass finds those calls, and refuses the references that no stub could serve.
#pragma once

#include "linkedit/link/entry_point.hpp"
#include "linkedit/link/overlays.hpp"

namespace sicxe::linkedit {

struct Stub {
    std::string name;
    /// Into an overlay: the section, and the offset within it. Otherwise the name is in a shared module.
    std::optional<SectionId> section;
    std::uint32_t shared_module = 0;
    /// The offset within the section, or what to add to the imported name.
    std::uint32_t offset = 0;
};

struct StubCall {
    Offset field = 0;
    /// An index into StubPlan::stubs.
    std::uint32_t stub = 0;
};

struct StubPlan {
    std::vector<Stub> stubs;
    /// By section and in order of field. Empty for a program with no overlays and no shared modules.
    std::vector<std::vector<StubCall>> calls;
    /// Set if the entry point is in an overlay.
    std::optional<std::uint32_t> entry_stub;

    std::span<const StubCall> calls_of(SectionId section) const {
        return calls.empty() ? std::span<const StubCall>() : calls[section];
    }
};

StubPlan plan_stubs(const Selection& selection, const SymbolTable& symbols, const OverlayTree& tree,
                    const EntryPoint& entry, Diagnostics& diagnostics);

/// The stubs as a section for the end of the root.
ControlSection stub_table(const StubPlan& plan);

} // namespace sicxe::linkedit
