#include "linkedit/link/search.hpp"

#include "common/support/text.hpp"

#include <algorithm>
#include <deque>
#include <tuple>
#include <utility>

namespace sicxe::linkedit {
namespace {

bool are_identical(const ControlSection& left, const ControlSection& right) {
    const auto same_definition = [](const Definition& a, const Definition& b) {
        return std::tie(a.name, a.offset, a.weak) == std::tie(b.name, b.offset, b.weak);
    };
    const auto same_reference = [](const Reference& a, const Reference& b) { return a.name == b.name; };
    const auto same_term = [](const Modification& a, const Modification& b) {
        return std::tie(a.offset, a.reference, a.half_bytes, a.sign) ==
               std::tie(b.offset, b.reference, b.half_bytes, b.sign);
    };
    return std::tie(left.start, left.length, left.text) == std::tie(right.start, right.length, right.text) &&
           std::ranges::equal(left.definitions, right.definitions, same_definition) &&
           std::ranges::equal(left.references, right.references, same_reference) &&
           std::ranges::equal(left.modifications, right.modifications, same_term);
}

class Search {
public:
    Search(const Program& program, const LinkContext& context) : program_(program), context_(context) {
        for (const FloatClaim& claim : program.floats)
            merge_floats(selection_.floats, claim, context.diagnostics);
        selection_.searched_libraries = program.libraries;
        for (const NameAt& nocall : program.nocall_names)
            selection_.nocall_names.insert(nocall.name);
        for (const SharedModuleName& module : program.shared_modules)
            add_shared_module(module);
        for (const InputSection& input : program.carried) {
            carried_groups_[input.search_group].push_back(input);
            for_each_definition(*input.section, [&](const std::string& name, auto...) {
                carriers_.try_emplace(name, input.search_group);
            });
        }
        for (const InputSection& input : program.carried)
            for (const std::uint32_t group : input.later_groups)
                carried_groups_[group].push_back(input);
    }

    Selection run() {
        for (const InputSection& input : program_.sections) {
            merge_floats(selection_.floats, input.floats, context_.diagnostics);
            choose(input.section, 0);
        }
        for (SectionId id = 0; id < selection_.sections.size(); ++id)
            want_references(id, 1);
        if (program_.entry) {
            entry_ = {program_.entry->name};
            wanted_.push_back({&entry_, std::nullopt, 1});
        }
        for (; !wanted_.empty(); wanted_.pop_front())
            look_for(wanted_.front());
        report_ambiguities();
        for (const InputSection& input : program_.carried)
            if (!offered_.contains(input.section.get()))
                selection_.omissions.push_back(
                    {input.section, "a search had brought it in, and nothing needs it now"});
        std::erase_if(selection_.sections, [](const ChosenSection& chosen) { return !chosen.section; });
        return std::move(selection_);
    }

private:
    struct Wanted {
        const Reference* reference;
        std::optional<SectionId> by;
        std::uint32_t round;
    };

    struct Ambiguity {
        Location location;
        const OpenLibrary* library;
        std::vector<std::string> members;
    };

    struct Definers {
        std::uint32_t count = 0;
        bool include_input = false;
    };

    /// A section that the search has taken.
    struct Taken {
        SectionId id;
        /// An earlier search brought it into its member.
        bool was_brought;
    };

    void add_shared_module(const SharedModuleName& module) {
        merge_floats(selection_.floats, selection_.shared_modules.add(module, context_),
                     context_.diagnostics);
    }

    bool is_defined(std::string_view name) const {
        const auto found = definers_.find(name);
        return found != definers_.end() && found->second.count != 0;
    }

    void choose(const std::shared_ptr<ControlSection>& section, std::uint32_t group) {
        if (context_.options.movable)
            section->fixed_because.clear();
        if (!selection_.nocall_names.empty())
            for (Reference& reference : section->references)
                reference.nocall |= selection_.nocall_names.contains(reference.name);
        for_each_definition(*section, [&](const std::string& name, auto...) {
            Definers& definers = definers_[name];
            ++definers.count;
            definers.include_input |= group == 0;
        });
        selection_.sections.push_back({section, group});
    }

    void want_references(SectionId id, std::uint32_t round) {
        for (const Reference& reference : selection_.sections[id].section->references)
            if (!reference.weak && !is_defined(reference.name))
                wanted_.push_back({&reference, id, round});
    }

    void look_for(const Wanted& wanted) {
        const Reference& reference = *wanted.reference;
        const std::string& name = reference.name;
        if (is_defined(name) || (wanted.by && !selection_.sections[*wanted.by].section))
            return;
        if (const auto carrier = carriers_.find(name); carrier != carriers_.end())
            take_carried(carrier->second, wanted);
        if (is_defined(name) ||
            (wanted.by && (selection_.nocall_names.contains(name) || selection_.exporter_of(reference))))
            return;
        for (const OpenLibrary* library : program_.libraries)
            if (take_definer(*library, wanted))
                return;
        if (!reference.nocall && !context_.options.partial && context_.options.searches_standard_library)
            if (const OpenLibrary* standard = standard_library())
                take_definer(*standard, wanted);
    }

    /// Opened only when a name gets this far, and missed only by a link that needs it.
    const OpenLibrary* standard_library() {
        if (!standard_library_) {
            standard_library_ = find_library("STD", {}) ? &context_.libraries.named("STD", {}) : nullptr;
            if (*standard_library_ != nullptr)
                selection_.searched_libraries.push_back(*standard_library_);
        }
        return *standard_library_;
    }

    Location place_of(const Wanted& wanted) const {
        return wanted.by ? selection_.sections[*wanted.by].section->at(wanted.reference->line)
                         : program_.entry->location;
    }

    /// At the end, because one of the members may have been taken for another name, before or since.
    void report_ambiguities() {
        for (const auto& [name, ambiguity] : ambiguous_)
            if (!is_defined(name))
                context_.diagnostics
                    .error(ambiguity.location,
                           formatted("{} is defined by more than one member of {}: {}", name,
                                     ambiguity.library->path(), listed(ambiguity.members)))
                    .note(formatted("choose one with INCLUDE {}",
                                    member_title(ambiguity.members[0], ambiguity.library->path())));
    }

    /// Returns whether the search for the name is over.
    bool take_definer(const OpenLibrary& library, const Wanted& wanted) {
        const std::string& name = wanted.reference->name;
        const std::vector<std::string> members = library.definers(name);
        const bool has_namesake = std::find(members.begin(), members.end(), name) != members.end();
        if (members.size() > 1 && !has_namesake) {
            ambiguous_.try_emplace(name, Ambiguity{place_of(wanted), &library, members});
            return true;
        }
        const std::string& member = has_namesake || members.empty() ? name : members[0];
        if (!members.empty() && taken_members_.emplace(&library, member).second)
            take_member(library, member, wanted);
        return is_defined(name);
    }

    void take_member(const OpenLibrary& library, const std::string& member, const Wanted& wanted) {
        const LoadModule module = read_module(library.existing_member(member));
        if (module.run_time.floats)
            merge_floats(selection_.floats, FloatClaim{*module.run_time.floats, {module.name}},
                         context_.diagnostics);
        for (const std::string& name : module.run_time.shared_modules)
            add_shared_module({name, {library.path()}, true});
        std::vector<InputSection> sections;
        for (const PlacedSection& placed : read_editable_tables(module).sections)
            sections.push_back({std::make_shared<ControlSection>(*placed.section), placed.search_group});
        take(sections, module.name, wanted);
    }

    void take_carried(std::uint32_t group, const Wanted& wanted) {
        const auto sections = carried_groups_.extract(group);
        if (!sections)
            return;
        for (const InputSection& input : sections.mapped())
            offered_.insert(input.section.get());
        take(sections.mapped(), sections.mapped()[0].section->origin.file, wanted);
    }

    void take(const std::vector<InputSection>& sections, const std::string& member, const Wanted& wanted) {
        selection_.steps.push_back({wanted.round, wanted.reference->name,
                                    wanted.by ? selection_.sections[*wanted.by].section : nullptr, member});
        const SectionId first = size_of(selection_.sections);
        for (const InputSection& input : sections) {
            if (std::string reason = reason_to_omit(input, first); !reason.empty()) {
                selection_.omissions.push_back({input.section, std::move(reason)});
                continue;
            }
            if (!input.section->name.empty())
                taken_[input.section->name] = {size_of(selection_.sections), input.search_group != 0};
            choose(input.section, size_of(selection_.steps));
        }
        for (SectionId id = first; id < selection_.sections.size(); ++id)
            want_references(id, wanted.round + 1);
    }

    /// Empty if the section is to be taken, perhaps in place of an earlier one. `first` opens its own member.
    std::string reason_to_omit(const InputSection& input, SectionId first) {
        const ControlSection& section = *input.section;
        if (const auto definers = definers_.find(section.name);
            definers != definers_.end() && definers->second.include_input)
            return formatted("the input defines {}", section.name);
        const auto earlier = taken_.find(section.name);
        if (earlier == taken_.end() || earlier->second.id >= first)
            return "";
        const ControlSection& other = *selection_.sections[earlier->second.id].section;
        if (are_identical(section, other)) {
            earlier->second.was_brought &= input.search_group != 0;
            selection_.sections[earlier->second.id].later_groups.push_back(size_of(selection_.steps));
            return formatted("{} has the same section", other.origin.file);
        }
        if (input.search_group != 0)
            return formatted("a search had brought it in, and {} has its own", other.origin.file);
        if (earlier->second.was_brought)
            withdraw(earlier->second.id,
                     formatted("a search had brought it in, and {} has its own", section.origin.file));
        return "";
    }

    void withdraw(SectionId id, std::string reason) {
        const auto section = std::exchange(selection_.sections[id].section, nullptr);
        for_each_definition(*section, [&](const std::string& name, auto...) { --definers_[name].count; });
        selection_.omissions.push_back({section, std::move(reason)});
        // What it defined and its successor does not has to be looked for after all.
        for (SectionId other = 0; other < selection_.sections.size() && !section->definitions.empty();
             ++other)
            if (selection_.sections[other].section)
                want_references(other, selection_.steps.back().round + 1);
    }

    const Program& program_;
    const LinkContext& context_;
    Selection selection_;
    Reference entry_;
    std::deque<Wanted> wanted_;
    boost::unordered_flat_map<std::string_view, Definers> definers_;
    boost::unordered_flat_map<std::string_view, Taken> taken_;
    boost::unordered_flat_map<std::string_view, std::uint32_t> carriers_;
    std::map<std::uint32_t, std::vector<InputSection>> carried_groups_;
    std::set<const ControlSection*> offered_;
    std::set<std::pair<const OpenLibrary*, std::string>> taken_members_;
    std::map<std::string, Ambiguity> ambiguous_;
    std::optional<const OpenLibrary*> standard_library_;
};

void warn_of_idle_nocalls(const Program& program, const Selection& selection, Diagnostics& diagnostics) {
    if (program.nocall_names.empty())
        return;
    std::set<std::string_view> names;
    for (const ChosenSection& chosen : selection.sections) {
        for_each_definition(*chosen.section, [&](const std::string& name, auto...) { names.insert(name); });
        for (const Reference& reference : chosen.section->references)
            names.insert(reference.name);
    }
    std::size_t warnings = 0;
    for (const NameAt& nocall : program.nocall_names) {
        if (names.contains(nocall.name))
            continue;
        NearSpelling spelling(nocall.name);
        if (++warnings <= Diagnostics::most_warnings)
            for (const std::string_view name : names)
                spelling.offer(name);
        diagnostics
            .warning(nocall.location,
                     formatted("NOCALL matches nothing: no section refers to {}", nocall.name))
            .note(spelling.hint());
    }
}

} // namespace

Selection search(const Program& program, const LinkContext& context) {
    Selection selection = Search(program, context).run();
    warn_of_idle_nocalls(program, selection, context.diagnostics);
    return selection;
}

} // namespace sicxe::linkedit
