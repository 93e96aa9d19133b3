// Whole-file reads, and the lines of a text file as people save them.
#pragma once

#include "common/support/system.hpp"
#include "common/support/types.hpp"

#include <memory>
#include <string>

namespace sicxe {

inline constexpr std::string_view standard_input_name = "<stdin>";

/// A file's bytes. Copies share them.
struct InputFile {
    /// For messages.
    std::string name;
    ByteView bytes{};
    std::shared_ptr<const void> storage{};
    /// Known for a regular file.
    std::optional<system::FileIdentity> identity{};
};

/// How load modules and libraries both begin, and no text does.
inline constexpr std::string_view shared_magic = "\x89SICL";

/// For a regular file. One that cannot be read is not.
bool is_module_or_library(const std::string& path);

/// `-` is standard input. Except on Windows a large file is mapped, so only the parts looked at are read.
InputFile read_file(const std::string& path);

/// Bytes that were never on disk, in the role of a file.
InputFile memory_file(std::string name, Bytes bytes);

/// Hands out a text file's lines without their ends (LF, CRLF or CR) or byte order marks.
class LineReader {
public:
    /// Throws Failure for a file that is too large or is UTF-16.
    explicit LineReader(const InputFile& file);

    /// Nothing at the end of the file. The view lives as long as the file's bytes.
    std::optional<std::string_view> next();

    /// Of the line last handed out, from 1.
    std::uint32_t number() const { return number_; }

private:
    std::string_view rest_;
    std::uint32_t number_ = 0;
    char line_end_ = '\n';
};

} // namespace sicxe
