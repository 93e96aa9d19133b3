#pragma once

#include <array>
#include <string>
#include <vector>

namespace sicxe::test {

/// The files for standard input, output and error.
using StreamPaths = std::array<std::string, 3>;

/// Waits for the program, and returns its exit status, or 128 plus the signal that ended it.
int run_process(const std::string& program, const std::vector<std::string>& arguments,
                const std::string& folder, const StreamPaths& streams);

} // namespace sicxe::test
