// Decodes runs of instructions into slots when they are first reached, and keeps them true to memory.
//
// An address has at most one live slot, and any slot can be jumped to. A slot whose bytes change becomes a
// `resume`, so jumps that were linked to it need not be found. If the program itself changed them, the
// instruction is decoded behind a guard from then on, and storing over it again costs nothing.
#pragma once

#include "relload/machine/execution_counts.hpp"
#include "relload/machine/slot.hpp"

namespace sicxe {

class CodeCache {
public:
    explicit CodeCache(Core& core) : core_(core) {}

    /// The slot at which to run `address`, or null if only the stepper can. Slots found earlier may be gone.
    Slot* entry(Address address);

    /// Removes the cause, if it lies in the cache, for which the fast run stopped at an instruction.
    void repair(Slot& slot);

    /// After the program has stored over bytes that are marked as code.
    void note_patch(Address address, std::uint32_t length);

    /// When bytes are changed from outside, or get a trap.
    void forget(Address address, std::uint32_t length);

    /// Starts afresh now and then if there are stale slots, since each slows the jumps that go through it.
    void tidy(std::uint64_t steps);

    void clear();

    void count_in(ExecutionCounts& counts);

private:
    void make_room();
    Slot* translate(Address address);
    Slot& append(Form form, Address address, std::uint8_t position);
    bool append_instruction(const Instruction& instruction, Address address, std::uint8_t position);
    void end_run(Address address, std::uint8_t position);
    SlotPage& page_of(Address address);
    bool discard_overlapping(Address address, Address end);
    void discard(Slot& slot);

    Core& core_;
    ExecutionCounts* counts_ = nullptr;
    /// Never grows past its capacity, because slots point at each other.
    std::vector<Slot> slots_;
    std::vector<std::unique_ptr<SlotPage>> pages_;
    std::unique_ptr<Variants> variants_;
    std::size_t stale_slots_ = 0;
    std::uint64_t steps_when_tidy_ = 0;
};

} // namespace sicxe
