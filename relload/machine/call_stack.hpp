// SIC/XE has no stack, so the calls in progress are inferred: JSUB opens one, and a computed jump to its
// return address closes it, along with any inner ones that never returned.
#pragma once

#include "common/support/types.hpp"

#include <algorithm>
#include <array>

namespace sicxe {

struct Call {
    /// The address of the JSUB.
    Address site;
    Address target;
    Address return_address;

    bool operator==(const Call&) const = default;
};

/// The calls in progress, in a table whose zero bytes are an empty stack.
class CallStack {
public:
    /// When it is full, the outer half is forgotten.
    static constexpr std::uint32_t capacity = 1U << 16;

    /// Outermost first.
    std::span<const Call> calls() const { return {calls_.data(), size_}; }

    /// Counts the forgotten calls too, so it tells when a given call has returned.
    std::uint64_t depth() const { return forgotten_ + size_; }

    bool is_full() const { return size_ == capacity; }

    void push(const Call& call) { calls_[size_++] = call; }

    void forget_outer_half() {
        size_ = capacity / 2;
        std::copy_n(calls_.begin() + size_, size_, calls_.begin());
        forgotten_ += size_;
    }

    bool returns_to(Address target) const { return size_ != 0 && innermost().return_address == target; }

    /// RSUB always ends a call, wherever it goes.
    void note_return(Address target) {
        if (size_ == 0)
            forgotten_ -= forgotten_ != 0 ? 1 : 0;
        else if (returns_to(target) || skips_arguments(target) || !unwind_to(target, return_reach))
            --size_;
    }

    /// `J @RETADR` ends a call; a jump through a table or a stub does not.
    void note_computed_jump(Address target) {
        if (size_ != 0 && !unwind_to(target, jump_reach) && skips_arguments(target))
            --size_;
    }

    /// Enough to take back one instruction, because ended calls stay in the table until they are overwritten.
    struct Mark {
        std::uint64_t depth = 0;
        Call next{};
    };

    Mark mark() const { return {depth(), calls_[size_]}; }

    void rewind(const Mark& mark) {
        forgotten_ = std::min(forgotten_, mark.depth);
        size_ = static_cast<std::uint32_t>(std::min<std::uint64_t>(mark.depth - forgotten_, capacity));
        calls_[size_] = mark.next;
    }

private:
    // How many calls are searched for a return address, which bounds the time that a jump takes.
    static constexpr std::uint32_t return_reach = 1024;
    static constexpr std::uint32_t jump_reach = 16;
    static constexpr std::uint32_t longest_skip = 24;

    const Call& innermost() const { return calls_[size_ - 1]; }

    /// Whether `target` is a little past the return address, and not in a routine that starts there.
    bool skips_arguments(Address target) const {
        const Address skipped = target - innermost().return_address;
        return skipped <= longest_skip && innermost().target - innermost().return_address > skipped;
    }

    bool unwind_to(Address target, std::uint32_t reach) {
        const std::uint32_t outermost = size_ - std::min(size_, reach);
        for (std::uint32_t index = size_; index-- > outermost;) {
            if (calls_[index].return_address == target) {
                size_ = index;
                return true;
            }
        }
        return false;
    }

    std::uint64_t forgotten_;
    std::uint32_t size_;
    std::array<Call, capacity + 1> calls_;
};

} // namespace sicxe
