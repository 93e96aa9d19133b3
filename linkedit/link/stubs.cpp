#include "linkedit/link/stubs.hpp"

#include "common/object/field.hpp"

#include <tuple>

namespace sicxe::linkedit {
namespace {

class StubPlanner {
public:
    StubPlanner(const Selection& selection, const SymbolTable& symbols, const OverlayTree& tree,
                Diagnostics& diagnostics)
        : selection_(selection), symbols_(symbols), tree_(tree), diagnostics_(diagnostics) {}

    StubPlan plan(const EntryPoint& entry) {
        plan_.calls.resize(selection_.sections.size());
        for (SectionId id = 0; id < selection_.sections.size(); ++id) {
            const ControlSection& section = *selection_.sections[id].section;
            if (&section == entry.section && tree_.segment_of(id) != 0)
                plan_.entry_stub = stub_for({std::string(section.title()), id, 0, entry.offset});
            for_each_field(section.modifications, [&](Field field) {
                for (const Modification& term : field)
                    if (term.reference != Modification::own_section)
                        plan_term(id, field, term);
            });
        }
        return std::move(plan_);
    }

private:
    std::uint32_t stub_for(Stub stub) {
        const auto [entry, is_new] =
            indexes_.try_emplace({stub.name, stub.section, stub.offset}, size_of(plan_.stubs));
        if (is_new)
            plan_.stubs.push_back(std::move(stub));
        return entry->second;
    }

    void plan_term(SectionId id, Field field, const Modification& term) {
        const ControlSection& section = *selection_.sections[id].section;
        const Target& target = symbols_.targets_of(id)[term.reference];
        const std::string& name = section.references[term.reference].name;
        if (target.kind == Target::Kind::defined)
            plan_overlay_term(id, field, term, symbols_.all()[target.index]);
        else if (target.kind == Target::Kind::imported && is_call(section, field))
            plan_.calls[id].push_back(
                {term.offset, stub_for({name, std::nullopt, target.index, addend_of(section, term)})});
        else if (target.kind == Target::Kind::imported && !field_wraps(term.half_bytes))
            diagnostics_
                .error(
                    section.at(term.line),
                    formatted("{} is in a shared module, so its address cannot fit a field of {} half-bytes",
                              name, term.half_bytes))
                .note("use format 4 or a whole word");
    }

    void plan_overlay_term(SectionId id, Field field, const Modification& term, const Symbol& symbol) {
        const SegmentNumber from = tree_.segment_of(id);
        const SegmentNumber to = tree_.segment_of(symbol.section);
        if (tree_.is_within(from, to))
            return;
        const ControlSection& section = *selection_.sections[id].section;
        const auto refuse = [&](std::string_view what, std::string_view why, std::string fix) {
            diagnostics_
                .error(section.at(term.line), formatted("section {} in segment {} {} {} in segment {}, {}",
                                                        section.title(), tree_.segments()[from].name, what,
                                                        symbol.name, tree_.segments()[to].name, why))
                .note(std::move(fix));
        };
        const Offset offset = (symbol.offset + addend_of(section, term)) & address_mask;
        if (!tree_.is_within(to, from))
            refuse("refers to", "which is in another branch of the overlay tree",
                   "move the target to a common ancestor of the two");
        else if (!is_call(section, field))
            refuse("makes a data reference to", "which may not be in memory then",
                   "only a format 4 jump loads an overlay; move the data up the tree");
        else if (offset > selection_.sections[symbol.section].section->length)
            refuse("calls a place beyond", "outside that name's section",
                   "give the target a name of its own");
        else
            plan_.calls[id].push_back(
                {term.offset, stub_for({std::string(symbol.name), symbol.section, 0, offset})});
    }

    static std::uint32_t addend_of(const ControlSection& section, const Modification& term) {
        return read_field(section.text_from(term.offset).data(), term.half_bytes);
    }

    const Selection& selection_;
    const SymbolTable& symbols_;
    const OverlayTree& tree_;
    Diagnostics& diagnostics_;
    StubPlan plan_;
    std::map<std::tuple<std::string, std::optional<SectionId>, std::uint32_t>, std::uint32_t> indexes_;
};

} // namespace

StubPlan plan_stubs(const Selection& selection, const SymbolTable& symbols, const OverlayTree& tree,
                    const EntryPoint& entry, Diagnostics& diagnostics) {
    if (tree.segments().empty() && selection.shared_modules.names().empty())
        return {};
    return StubPlanner(selection, symbols, tree, diagnostics).plan(entry);
}

ControlSection stub_table(const StubPlan& plan) {
    ControlSection table;
    if (plan.stubs.empty())
        return table;
    Bytes& bytes = table.text.emplace_back().bytes;
    for (const Stub& entry : plan.stubs) {
        const Offset start = size_of(bytes);
        const auto service =
            static_cast<std::uint8_t>((entry.section ? stub::overlay_service : stub::bind_service) << 4);
        bytes.insert(bytes.end(), {0x3E, 0x20, 0x02, 0xB0, service, 0, 0, 0}); // J @SLOT, SVC, SLOT
        write_field(&bytes[start + stub::slot_offset], widest_field, start + stub::service_offset);
        table.modifications.push_back({.offset = start + stub::slot_offset, .half_bytes = widest_field});
    }
    table.length = size_of(bytes);
    return table;
}

} // namespace sicxe::linkedit
