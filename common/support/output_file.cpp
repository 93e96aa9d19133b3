#include "common/support/output_file.hpp"

#include "common/support/diagnostics.hpp"
#include "common/support/native_path.hpp"
#include "common/support/paths.hpp"

#include <algorithm>
#include <cstdio>
#include <set>
#include <utility>

namespace sicxe {
namespace {

bool is_stream(const std::string& path, const std::optional<system::FileStatus>& status) {
    return path == "-" || system::is_device_name(path) ||
           (status && status->kind == system::FileKind::stream);
}

system::File open_stream(const std::string& path) {
    // Opening these again would empty a file that the shell has redirected them to.
    if (path == "-" || path == "/dev/stdout")
        return system::File::standard(1);
    if (path == "/dev/stderr")
        return system::File::standard(2);
    return {path, system::File::Mode::truncate};
}

bool is_behind_stream(int number, const system::FileStatus& file) {
    try {
        return file.kind == system::FileKind::regular &&
               system::File::standard(number).status().identity == file.identity;
    } catch (const Failure&) {
        return false; // it is closed
    }
}

std::string unused_name_beside(const std::string& target) {
    for (unsigned attempt = 0;; ++attempt) {
        std::string name =
            joined(folder_of(target), formatted(".sicxe-{}-{}.tmp", system::process_number(), attempt));
        if (!system::status_of(name))
            return name;
    }
}

} // namespace

void OutputGuard::add_input(const InputFile& file) {
    if (file.identity)
        inputs_.push_back({*file.identity, file.name});
}

void OutputGuard::add_input(const std::string& path) {
    if (const auto status = system::status_of(path); status && status->kind == system::FileKind::regular)
        inputs_.push_back({status->identity, path});
}

void OutputGuard::claim(const std::string& path, Role role) {
    const auto status = system::status_of(path);
    if (is_stream(path, status))
        return;
    const auto refusal = [&](std::string_view why) {
        return Failure({path}, formatted("will not write over {}", why), "give this output another name");
    };
    if (status && is_source_name(path))
        throw refusal("a source file");
    if (status && role != Role::in_place)
        for (const Input& input : inputs_)
            if (input.identity == status->identity)
                throw refusal(formatted("{}, which this run reads", input.path));
    for (const std::string& other : outputs_)
        if (same_file(other, path))
            throw refusal(formatted("{}, which is another output of this run", other));
    if (status && is_behind_stream(1, *status))
        throw refusal("the file that standard output goes to");
    if (status && is_behind_stream(2, *status))
        throw refusal("the file that standard error goes to");
    if (status && role == Role::by_product && is_module_or_library(path))
        throw refusal("a load module or a library");
    outputs_.push_back(path);
}

std::vector<std::string> OutputGuard::input_paths() const {
    std::set<system::FileIdentity> seen;
    std::vector<std::string> paths;
    for (const Input& input : inputs_)
        if (input.path != standard_input_name && seen.insert(input.identity).second)
            paths.push_back(input.path);
    return paths;
}

StagedFile::StagedFile(const std::string& path, ByteView contents, Sync sync) {
    const auto status = system::status_of(path);
    if (is_stream(path, status)) {
        open_stream(path).write(contents);
        return;
    }
    if (status && status->kind == system::FileKind::directory)
        throw Failure({path}, "cannot write: it is a directory");
    if (status)
        system::require_writable(path);
    target_ = behind_links(path);
    try {
        std::string name = unused_name_beside(target_);
        system::File file(name, system::File::Mode::create_new);
        temporary_ = std::move(name);
        file.write(contents);
        if (sync == Sync::yes)
            file.sync();
        file.close();
    } catch (const Failure& failure) {
        discard();
        throw Failure({path}, failure.what());
    }
}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : target_(std::move(other.target_)), temporary_(std::exchange(other.temporary_, {})) {}

StagedFile::~StagedFile() {
    discard();
}

void StagedFile::commit() {
    if (!temporary_.empty())
        system::replace_file(temporary_, target_);
    temporary_.clear();
}

void StagedFile::discard() noexcept {
    std::error_code ignored;
    if (!temporary_.empty())
        std::filesystem::remove(native_path(temporary_), ignored);
}

void write_file(const std::string& path, ByteView contents) {
    StagedFile(path, contents).commit();
}

void print(std::string_view text) {
    system::File::standard(1).write(bytes_of(text));
}

} // namespace sicxe
