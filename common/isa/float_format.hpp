#pragma once

#include <cstdint>
#include <string_view>

namespace sicxe {

/// Two 48-bit layouts are in use, and object records do not say which: see docs/machine.md.
enum class FloatFormat : std::uint8_t { book, ieee };

constexpr std::string_view name_of(FloatFormat format) {
    return format == FloatFormat::book ? "book" : "ieee";
}

} // namespace sicxe
