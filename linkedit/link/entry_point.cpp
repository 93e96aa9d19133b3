#include "linkedit/link/entry_point.hpp"

#include "common/support/text.hpp"
#include "linkedit/link/undefined.hpp"

#include <algorithm>

namespace sicxe::linkedit {
namespace {

/// Calls `visit` with the name of each symbol that the section calls.
template <class Visitor>
void for_each_callee(const ControlSection& section, Visitor visit) {
    std::vector<bool> is_called(section.references.size());
    for_each_field(section.modifications, [&](Field field) {
        const std::uint32_t reference = field[0].reference;
        if (reference != Modification::own_section && !is_called[reference] && is_call(section, field)) {
            is_called[reference] = true;
            visit(section.references[reference].name);
        }
    });
}

/// The input sections with a transfer address that no other calls, or all with one if each is called.
std::vector<SectionId> candidates_of(const Selection& selection, const SymbolTable& symbols) {
    std::vector<SectionId> all;
    for (SectionId id = 0; id < selection.sections.size(); ++id)
        if (selection.sections[id].search_group == 0 && selection.sections[id].section->transfer)
            all.push_back(id);
    if (all.size() < 2)
        return all;
    std::vector<bool> is_called(selection.sections.size());
    for (SectionId id = 0; id < selection.sections.size(); ++id)
        for_each_callee(*selection.sections[id].section, [&](const std::string& name) {
            if (const Symbol* symbol = symbols.find(name); symbol != nullptr && symbol->section != id)
                is_called[symbol->section] = true;
        });
    const SectionId first = all.front();
    std::erase_if(all, [&](SectionId id) { return is_called[id]; });
    return all.empty() ? std::vector{first} : all;
}

/// Reports a deleted section in which the program would have started, if nothing was given in its place.
void check_deleted_entry_point(const Program& program, const Selection& selection,
                               const std::vector<SectionId>& candidates, Diagnostics& diagnostics) {
    std::vector<const Deletion*> suspects;
    for (const Deletion& deletion : program.deletions)
        if (deletion.is_whole_section && !deletion.is_replaced && deletion.section->transfer)
            suspects.push_back(&deletion);
    if (suspects.empty())
        return;
    // A subroutine is known by its callers, deleted or not, under the name that they now use.
    std::set<std::string_view> called;
    const auto note_call = [&](const std::string& name) { called.insert(name); };
    for (const ChosenSection& chosen : selection.sections)
        for_each_callee(*chosen.section, note_call);
    for (const Deletion* suspect : suspects)
        for_each_callee(*suspect->section, note_call);
    for (const Renaming& renaming : program.renamings)
        if (called.contains(renaming.new_name))
            called.insert(renaming.old_name);
    const auto is_subroutine = [&](const ControlSection& section) {
        bool found = false;
        for_each_definition(section,
                            [&](const std::string& name, auto...) { found |= called.contains(name); });
        return found;
    };
    for (const Deletion* suspect : suspects) {
        const auto stands_in = [&](SectionId id) {
            const ControlSection& section = *selection.sections[id].section;
            const bool is_new =
                id >= suspect->directive_place && section.origin.file != suspect->section->origin.file;
            return (id < suspect->place || is_new) && !is_subroutine(section);
        };
        if (!is_subroutine(*suspect->section) &&
            std::none_of(candidates.begin(), candidates.end(), stands_in))
            diagnostics
                .error(suspect->location,
                       formatted("deleting {} leaves the program without its entry point", suspect->name))
                .note(formatted("give a new section {} after the DELETE, or name the entry point with ENTRY",
                                suspect->name));
    }
}

} // namespace

EntryPoint choose_entry_point(const Program& program, const Selection& selection, const SymbolTable& symbols,
                              const LinkContext& context) {
    Diagnostics& diagnostics = context.diagnostics;
    const auto section_of = [&](SectionId id) { return selection.sections[id].section.get(); };
    if (program.entry) {
        for (const NameAt& other : program.entries)
            if (other.name != program.entry->name)
                diagnostics
                    .error(other.location, formatted("the entry point is {} here, but {} elsewhere",
                                                     other.name, program.entry->name))
                    .note("the other is given here", program.entry->location)
                    .note(other.location.file == command_line_name ? ""
                                                                   : "-e on the command line overrides both");
        if (const Symbol* symbol = symbols.find(program.entry->name))
            return {section_of(symbol->section), symbol->offset, EntryPoint::Source::directive};
        if (context.options.partial && !selection.sections.empty())
            return {section_of(0), 0, EntryPoint::Source::open, program.entry->name};
        add_hints(diagnostics.error(program.entry->location,
                                    formatted("the entry point {} is not defined", program.entry->name)),
                  program.entry->name, selection, symbols);
        return {};
    }
    const std::vector<SectionId> candidates = candidates_of(selection, symbols);
    check_deleted_entry_point(program, selection, candidates, diagnostics);
    if (candidates.empty())
        return {section_of(0)};
    const ControlSection* chosen = section_of(candidates.front());
    // Packages and shared modules are sets of routines, and whichever comes first is as good as any.
    if (candidates.size() > 1 && !context.options.partial && !program.is_shared) {
        std::vector<std::string> names;
        names.reserve(candidates.size());
        for (const SectionId id : candidates)
            names.emplace_back(section_of(id)->title());
        diagnostics
            .warning(
                chosen->origin,
                formatted(
                    "{} each give a transfer address, and no section calls them; the program starts in {}",
                    listed(names), names[0]))
            .note("choose with ENTRY or -e");
    }
    return {chosen, chosen->transfer.value_or(0), EntryPoint::Source::transfer_address};
}

Selection without_unreachable(Selection selection, const SymbolTable& symbols, const EntryPoint& entry,
                              bool is_shared) {
    std::vector<bool> is_reached(selection.sections.size());
    std::vector<SectionId> to_visit;
    const auto reach = [&](SectionId id) {
        if (!is_reached[id])
            to_visit.push_back(id);
        is_reached[id] = true;
    };
    for (SectionId id = 0; id < selection.sections.size(); ++id)
        if (selection.sections[id].section.get() == entry.section ||
            (is_shared && selection.sections[id].search_group == 0))
            reach(id);
    while (!to_visit.empty()) {
        const SectionId id = to_visit.back();
        to_visit.pop_back();
        for (const Target& target : symbols.targets_of(id))
            if (target.kind == Target::Kind::defined)
                reach(symbols.all()[target.index].section);
    }
    std::vector<ChosenSection> kept;
    for (SectionId id = 0; id < selection.sections.size(); ++id) {
        if (is_reached[id])
            kept.push_back(selection.sections[id]);
        else
            selection.omissions.push_back(
                {selection.sections[id].section, "the entry point cannot reach it"});
    }
    selection.sections = std::move(kept);
    return selection;
}

} // namespace sicxe::linkedit
