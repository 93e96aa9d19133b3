// What a step and the fast run both work on. It is one block of zeroed memory, so that a single host register
// reaches all of it and a run touches only the pages that it uses.
#pragma once

#include "common/isa/floats.hpp"
#include "relload/machine/call_stack.hpp"
#include "relload/machine/devices.hpp"
#include "relload/machine/registers.hpp"

#include <boost/endian/conversion.hpp>

// The fast run's handlers are built from small functions, and are only fast if none is left as a call.
#define SICXE_INLINE [[gnu::always_inline]] inline

namespace sicxe {

/// A 24-bit word in the top of 32 bits, where the host's own sums wrap and compare as the machine's do.
using Word = std::uint32_t;

inline constexpr std::uint32_t word_size = 3;

SICXE_INLINE constexpr Word word_of(std::uint32_t value) {
    return value << 8;
}

SICXE_INLINE constexpr std::uint32_t unsigned_value(Word word) {
    return word >> 8;
}

SICXE_INLINE constexpr std::int32_t signed_value(Word word) {
    return static_cast<std::int32_t>(word) >> 8;
}

/// The condition code, kept as the two things that were compared, which costs nothing to work out.
struct Comparison {
    std::int32_t left;
    std::int32_t right;

    static Comparison from_status(std::uint32_t status) {
        return {(status & condition::greater) != 0 ? 1 : 0, (status & condition::less) != 0 ? 1 : 0};
    }

    std::uint32_t status() const {
        return left < right ? condition::less : left > right ? condition::greater : condition::equal;
    }
};

/// One bit for each byte of memory.
struct AddressSet {
    bool has(Address address) const { return (bits[address / 8] >> address % 8 & 1) != 0; }

    SICXE_INLINE bool has_any_of_float(Address address) const {
        return (boost::endian::load_little_u16(&bits[address / 8]) >> address % 8 &
                ((1 << float_size) - 1)) != 0;
    }

    void assign(Address address, std::uint32_t length, bool value);

    std::array<std::uint8_t, memory_size / 8 + 1> bits;
};

/// What is known about a byte of memory.
namespace mark {
/// The code cache relies on its value.
inline constexpr std::uint8_t code = 1;
inline constexpr std::uint8_t watched = 2;
/// The program has stored over an instruction here, and may well again.
inline constexpr std::uint8_t patched = 4;
inline constexpr std::uint8_t trap = 8;
} // namespace mark

struct Slot;

/// Where the code cache has the instructions that start in one page of memory.
struct SlotPage {
    static constexpr std::uint32_t size = 512;

    std::array<Slot*, size> slots{};
};

struct Core {
    /// Wide loads may look this far past the end of memory.
    static constexpr std::uint32_t margin = 8;

    // Memory is always read in the pieces in which it is written, because a host load that spans two recent
    // stores has to wait for both to reach the cache.

    SICXE_INLINE Word read_word(std::size_t address) const {
        const std::uint32_t high = boost::endian::load_little_u16(&memory[address]);
        return boost::endian::endian_reverse(high) | word_of(memory[address + 2]);
    }

    SICXE_INLINE void write_word(std::size_t address, Word word) {
        const auto high = static_cast<std::uint16_t>(boost::endian::endian_reverse(word));
        boost::endian::store_little_u16(&memory[address], high);
        memory[address + 2] = static_cast<std::uint8_t>(unsigned_value(word));
    }

    SICXE_INLINE FloatBits read_float(std::size_t address) const {
        return FloatBits{boost::endian::load_big_u32(&memory[address])} << 16 |
               boost::endian::load_big_u16(&memory[address + 4]);
    }

    SICXE_INLINE void write_float(std::size_t address, FloatBits bits) {
        boost::endian::store_big_u32(&memory[address], static_cast<std::uint32_t>(bits >> 16));
        boost::endian::store_big_u16(&memory[address + 4], static_cast<std::uint16_t>(bits));
    }

    SICXE_INLINE Slot* slot_at(Address address) const {
        const SlotPage* page = pages[address / SlotPage::size];
        return page != nullptr ? page->slots[address % SlotPage::size] : nullptr;
    }

    void add_marks(Address address, std::uint32_t length, std::uint8_t added) {
        for (std::uint8_t& byte : std::span(marks).subspan(address, length))
            byte |= added;
    }

    void remove_marks(Address address, std::uint32_t length, std::uint8_t removed) {
        for (std::uint8_t& byte : std::span(marks).subspan(address, length))
            byte &= static_cast<std::uint8_t>(~removed);
    }

    /// Whether a float here came with the program, in a format that nobody has stated.
    SICXE_INLINE bool holds_unknown_float(Address address) const {
        return !float_format_is_stated && constants.has_any_of_float(address);
    }

    // The registers, while instructions run. The fast run holds A, X and F in host registers meanwhile.
    std::array<Word, 6> words;
    Comparison comparison;
    double f;
    /// What the fast run had left when it last stopped.
    std::int64_t fuel;

    Devices* devices;
    FloatFormat float_format;
    bool float_format_is_stated;
    bool has_stored_book_float;

    std::array<SlotPage*, memory_size / SlotPage::size> pages;
    std::array<std::uint8_t, memory_size + margin> memory;
    std::array<std::uint8_t, memory_size + margin> marks;
    AddressSet loaded;
    /// Loaded, and not overwritten by STF since. Kept only until the float format is stated.
    AddressSet constants;
    CallStack calls;
};

} // namespace sicxe
