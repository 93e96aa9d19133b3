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

void Core::set_loaded(Address address, std::uint32_t length, bool is_loaded) {
    loaded.assign(address, length, is_loaded);
    loaded_end = std::max(loaded_end, address + length);
    if (constants == Constants::marked && is_loaded)
        add_marks(address, length, mark::constant);
    else if (constants == Constants::marked)
        remove_marks(address, length, mark::constant);
}

void Core::set_constants(Constants state) {
    if (constants == Constants::marked)
        remove_marks(0, loaded_end, mark::constant);
    constants = state;
    for (Address address = 0; state == Constants::marked && address < loaded_end; ++address) {
        if (loaded.bits[address / 8] == 0)
            address |= 7;
        else if (loaded.has(address))
            marks[address] |= mark::constant;
    }
}

} // namespace sicxe
