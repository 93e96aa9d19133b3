// One executable for all the targets: SICXE_FUZZ=deck sicxe_fuzz CORPUS...
#include "tests/fuzz/targets.hpp"

#include <cstdio>
#include <cstdlib>

namespace {

const sicxe::fuzz::FuzzTarget& chosen_target() {
    const char* name = std::getenv("SICXE_FUZZ");
    for (const sicxe::fuzz::FuzzTarget& target : sicxe::fuzz::targets)
        if (name != nullptr && target.name == name)
            return target;
    std::fputs("Set SICXE_FUZZ to deck, source, module, library or machine.\n", stderr);
    std::_Exit(2);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const sicxe::fuzz::FuzzTarget& target = chosen_target();
    target.run({data, size});
    return 0;
}
