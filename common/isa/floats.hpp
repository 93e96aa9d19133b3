// The two 48-bit float layouts. A double holds every value of either exactly, so it stands for both.
#pragma once

#include "common/isa/float_format.hpp"

#include <bit>
#include <optional>

namespace sicxe {

/// In the low 48 bits. Memory holds the most significant byte first.
using FloatBits = std::uint64_t;

inline constexpr std::uint32_t float_size = 6;

/// Truncates toward zero, so what is too small becomes zero. Nothing if `value` is too large or not a number.
std::optional<FloatBits> encode_float(double value, FloatFormat format);

/// Exact. A book fraction need not be normalized.
double decode_float(FloatBits bits, FloatFormat format);

/// The parts of the conversions that the emulator's inner loop needs inline.
namespace floats {

inline constexpr unsigned fraction_bits = 36;
inline constexpr std::uint64_t fraction_mask = (std::uint64_t{1} << fraction_bits) - 1;
inline constexpr std::uint64_t leading_bit = std::uint64_t{1} << (fraction_bits - 1);
inline constexpr std::uint64_t exponent_mask = 0x7FF;
/// A double has this many more bits than 48.
inline constexpr unsigned ieee_shift = 16;
/// And this many more significant bits than a book fraction, whose leading 1 is stored.
inline constexpr unsigned book_shift = 17;
/// What a book exponent exceeds a double's by: one for the excess, one for 0.1f against 1.f.
inline constexpr std::uint64_t exponent_difference = 2;

inline constexpr double smallest_book = 0x1p-1025;
inline constexpr double smallest_normal = 0x1p-1022;
inline constexpr double book_limit = 0x1p1023;

constexpr double from_ieee(FloatBits bits) {
    return std::bit_cast<double>(bits << ieee_shift);
}

constexpr FloatBits to_ieee(double value) {
    return std::bit_cast<std::uint64_t>(value) >> ieee_shift;
}

/// Normalized, and large enough for a normal double.
constexpr bool is_ordinary_book(FloatBits bits) {
    return (bits & leading_bit) != 0 && (bits >> fraction_bits & exponent_mask) > exponent_difference;
}

constexpr double from_ordinary_book(FloatBits bits) {
    // Adding the fraction to itself drops its leading 1 into the exponent, where one more is taken off.
    return from_ieee(bits + (bits & fraction_mask) - ((exponent_difference + 1) << fraction_bits));
}

/// For a magnitude from smallest_normal up to book_limit.
constexpr FloatBits to_ordinary_book(double value) {
    const FloatBits ieee = to_ieee(value);
    return (ieee & ~fraction_mask) + (exponent_difference << fraction_bits) + leading_bit +
           ((ieee & fraction_mask) >> 1);
}

} // namespace floats
} // namespace sicxe
