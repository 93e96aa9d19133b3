#include "relload/machine/core.hpp"

namespace sicxe {

void AddressSet::assign(Address address, std::uint32_t length, bool value) {
    const auto assign_one = [&](Address one) {
        const unsigned bit = 1U << one % 8;
        bits[one / 8] = static_cast<std::uint8_t>(value ? bits[one / 8] | bit : bits[one / 8] & ~bit);
    };
    Address end = address + length;
    while (address < end && address % 8 != 0)
        assign_one(address++);
    while (address < end && end % 8 != 0)
        assign_one(--end);
    std::fill_n(bits.begin() + address / 8, (end - address) / 8,
                value ? std::uint8_t{0xFF} : std::uint8_t{0});
}

} // namespace sicxe
