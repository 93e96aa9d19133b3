// The parts of system.hpp that are the same on every system.
#include "common/support/system.hpp"

#include <utility>

namespace sicxe::system {

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(other.descriptor_),
      owned_(std::exchange(other.owned_, false)) {}

std::size_t File::read(std::span<std::uint8_t> buffer) {
    for (;;)
        if (const auto count = read_unless_interrupted(buffer))
            return *count;
}

std::string File::standard_stream_name(int number) {
    return number == 0 ? "standard input" : number == 1 ? "standard output" : "standard error";
}

} // namespace sicxe::system
