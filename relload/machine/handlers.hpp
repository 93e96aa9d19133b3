// The fast run's handlers: one for each form, and more for sequences of forms that programs often have.
#pragma once

#include "relload/machine/slot.hpp"

namespace sicxe {

/// The most steps to ask of the fast run at once. Where a compiler leaves the calls between handlers as
/// calls, this bounds the stack.
std::int64_t longest_slice();

Handler handler_of(Form form);

inline constexpr std::size_t longest_fusion = 5;
inline constexpr unsigned bits_per_form = 12;

/// Up to longest_fusion forms of instructions, the first in the lowest bits.
using Sequence = std::uint64_t;

constexpr Sequence extended(Sequence sequence, std::size_t length, Form form) {
    // One is added so that no form is zero, which ends the sequence.
    return sequence | (static_cast<Sequence>(form) + 1) << bits_per_form * length;
}

constexpr Form first_form(Sequence sequence) {
    return static_cast<Form>(sequence % (1U << bits_per_form) - 1);
}

/// A handler that runs neighbouring slots of these forms with no dispatch between them, or null.
Handler fused_handler(Sequence sequence);

} // namespace sicxe
