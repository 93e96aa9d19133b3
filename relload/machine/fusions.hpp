// The sequences of instructions that get a handler of their own. Each costs compile time and a little room,
// so they follow the shape of accumulator code instead of being every pair: load A, work on it, put it
// somewhere, compare and jump.
#pragma once

#include "relload/machine/handlers.hpp"

#include <initializer_list>

namespace sicxe::fusions {

using enum Opcode;
using enum Mode;
using enum Home;
using Forms = std::initializer_list<Form>;

struct List {
    /// Adds every sequence that takes one form from each of `choices` in turn.
    constexpr void add(std::initializer_list<Forms> choices) { add(choices.begin(), choices.end(), 0, 0); }

    constexpr void add(const Forms* choice, const Forms* end, Sequence start, std::size_t length) {
        if (choice == end)
            sequences[size++] = start;
        else
            for (const Form form : *choice)
                add(choice + 1, end, extended(start, length, form), length + 1);
    }

    std::array<Sequence, 2048> sequences{};
    std::size_t size = 0;
};

constexpr List make_list() {
    const Forms branches{form_of(JLT, direct), form_of(JEQ, direct), form_of(JGT, direct)};
    const Forms tests{form_of(COMP, immediate), form_of(COMP, direct),   form_of(COMP, indexed),
                      form_of(COMPR, a, core),  form_of(COMPR, x, core), form_of(COMPR, core, core),
                      form_of(TIX, immediate),  form_of(TIX, direct),    form_of(TIXR, core)};
    List list;
    list.add({tests, branches});
    return list;
}

inline constexpr List list = make_list();

} // namespace sicxe::fusions
