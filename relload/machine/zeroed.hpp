// Large tables that cost nothing until they are used: calloc gets its zeros from the system, page by page.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>
#include <type_traits>

namespace sicxe {

struct FreeMemory {
    void operator()(void* memory) const { std::free(memory); }
};

template <class Table>
using Zeroed = std::unique_ptr<Table, FreeMemory>;

template <class Table>
Zeroed<Table> make_zeroed() {
    static_assert(std::is_trivially_copyable_v<Table>);
    Zeroed<Table> table(static_cast<Table*>(std::calloc(1, sizeof(Table))));
    if (!table)
        throw std::bad_alloc();
    return table;
}

} // namespace sicxe
