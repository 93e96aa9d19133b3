#include "common/isa/floats.hpp"

#include <cmath>

namespace sicxe {
namespace {

constexpr int excess = 1024;
constexpr FloatBits sign_bit = FloatBits{1} << 47;

std::optional<FloatBits> encode_book(double value) {
    const double magnitude = std::fabs(value);
    if (magnitude >= floats::book_limit)
        return std::nullopt;
    if (magnitude < floats::smallest_book)
        return 0;
    int exponent = 0;
    const double fraction = std::ldexp(std::frexp(magnitude, &exponent), floats::fraction_bits);
    exponent += excess;
    return (value < 0 ? sign_bit : 0) | static_cast<FloatBits>(exponent) << floats::fraction_bits |
           static_cast<FloatBits>(fraction);
}

double decode_book(FloatBits bits) {
    const auto fraction = static_cast<double>(bits & floats::fraction_mask);
    const auto exponent = static_cast<int>(bits >> floats::fraction_bits & floats::exponent_mask);
    const double magnitude = std::ldexp(fraction, exponent - excess - int{floats::fraction_bits});
    return (bits & sign_bit) != 0 && magnitude != 0 ? -magnitude : magnitude;
}

} // namespace

std::optional<FloatBits> encode_float(double value, FloatFormat format) {
    if (!std::isfinite(value))
        return std::nullopt;
    return format == FloatFormat::book ? encode_book(value) : floats::to_ieee(value);
}

double decode_float(FloatBits bits, FloatFormat format) {
    return format == FloatFormat::book ? decode_book(bits) : floats::from_ieee(bits);
}

} // namespace sicxe
