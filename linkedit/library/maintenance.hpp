// SAVE, REPLACE, REMOVE, LIST and `-o x.lib`. Each throws Failure.
#pragma once

#include "linkedit/library/libraries.hpp"
#include "linkedit/link/link.hpp"

namespace sicxe::linkedit {

/// SAVE or REPLACE. `allows_open` is -r.
void store_member(const Directive& directive, const Link& link, bool allows_open, Libraries& libraries);

void remove_member(const DirectiveOperand& operand, const Location& location, Libraries& libraries);

/// Adds or replaces one member for each section, with nothing linked or searched.
void store_sections(const Program& program, OpenLibrary& library, const LinkContext& context);

/// The members with their lengths, definitions and references.
std::string list_library(const OpenLibrary& library);

} // namespace sicxe::linkedit
