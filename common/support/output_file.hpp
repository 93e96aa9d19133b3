// Writing so that nothing is lost: never over an input, and never half a file.
#pragma once

#include "common/support/input_file.hpp"

#include <string>

namespace sicxe {

/// Knows which files a run reads and writes, and refuses an output that would destroy one.
class OutputGuard {
public:
    void add_input(const InputFile& file);
    void add_input(const std::string& path);

    enum class Role : std::uint8_t {
        /// A listing, a map, a device's file. It replaces no module or library, since a run that stops early
        /// has not yet met all of those that it would read.
        by_product,
        product,
        /// A product that may be one of the inputs: a library being updated, or a module edited in place.
        in_place,
    };

    /// Throws Failure if `path` is a source file, an input or an earlier output. Streams are always allowed.
    void claim(const std::string& path, Role role = Role::by_product);

    /// Every regular file read, in order and once each.
    std::vector<std::string> input_paths() const;

private:
    struct Input {
        system::FileIdentity identity;
        std::string path;
    };

    std::vector<Input> inputs_;
    std::vector<std::string> outputs_;
};

/// A file written whole under another name. It takes its own at commit(), and is removed if that never comes.
/// `-` (standard output), devices and pipes cannot be staged, so they are written directly, at once.
class StagedFile {
public:
    enum class Sync : bool { no, yes };

    StagedFile(const std::string& path, ByteView contents, Sync sync = Sync::no);
    StagedFile(StagedFile&& other) noexcept;
    StagedFile& operator=(StagedFile&&) = delete;
    ~StagedFile();

    void commit();

private:
    void discard() noexcept;

    std::string target_;
    std::string temporary_;
};

/// Stages and commits.
void write_file(const std::string& path, ByteView contents);

/// Writes to standard output, and throws Failure if that fails.
void print(std::string_view text);

} // namespace sicxe
