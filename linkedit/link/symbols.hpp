// ESTAB, the external symbol table, and what each reference binds to. Addresses come later, with the layout.
#pragma once

#include "linkedit/link/search.hpp"

namespace sicxe::linkedit {

struct Symbol {
    std::string_view name;
    SectionId section = 0;
    /// Within its section.
    Offset offset = 0;
    std::uint32_t line = 0;
    bool weak = false;
    bool is_section_name = false;
};

/// What one reference of one section stands for.
struct Target {
    enum class Kind : std::uint8_t {
        /// `index` is into SymbolTable::all().
        defined,
        /// `index` is that of the shared module.
        imported,
        /// Undefined, and weak or NOCALL.
        zero,
        undefined,
    };

    Kind kind = Kind::undefined;
    std::uint32_t index = 0;
};

/// It looks into the selection's sections, and lives no longer than they do.
class SymbolTable {
public:
    /// Reports duplicates.
    SymbolTable(const Selection& selection, Diagnostics& diagnostics);

    /// The definitions that count, in the order in which their names first appear.
    std::span<const Symbol> all() const { return symbols_; }

    const Symbol* find(std::string_view name) const;

    /// One for each of the section's references.
    std::span<const Target> targets_of(SectionId section) const {
        return std::span(targets_).subspan(first_targets_[section],
                                           first_targets_[section + 1] - first_targets_[section]);
    }

    /// The symbol in the program that a term of one of the section's fields names, or null.
    const Symbol* symbol_of(SectionId section, const Modification& term) const;

private:
    void define(const Symbol& symbol, const Selection& selection, Diagnostics& diagnostics);

    std::vector<Symbol> symbols_;
    boost::unordered_flat_map<std::string_view, std::uint32_t> indexes_;
    std::vector<Target> targets_;
    std::vector<std::size_t> first_targets_;
};

/// Whether the field is the address of a format 4 jump with simple addressing, and one `+` term.
bool is_call(const ControlSection& section, Field field);

} // namespace sicxe::linkedit
