#include "common/support/input_file.hpp"

#include "common/support/diagnostics.hpp"
#include "common/support/native_path.hpp"

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace sicxe {
namespace {

/// Below this, one read is cheaper than setting up a mapping and taking its page faults.
constexpr std::size_t smallest_mapped_file = std::size_t{128} << 10;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

Failure too_large(const std::string& name) {
    return {{name}, formatted("the input is larger than the limit of {} MiB", largest_text_input >> 20)};
}

void map(InputFile& input, const std::string& path) {
    namespace interprocess = boost::interprocess;
    try {
        const interprocess::file_mapping mapping(native_path(path).c_str(), interprocess::read_only);
        auto region = std::make_shared<interprocess::mapped_region>(mapping, interprocess::read_only);
        input.bytes = {static_cast<const std::uint8_t*>(region->get_address()), region->get_size()};
        input.storage = std::move(region);
    } catch (const interprocess::interprocess_exception& error) {
        throw Failure({path}, formatted("cannot read: {}", error.what()));
    }
}

/// `known_size` is a regular file's, and spares the read that would only find the end.
void read_all(InputFile& input, system::File& file, std::size_t known_size) {
    std::size_t capacity = known_size != 0 ? known_size : smallest_mapped_file;
    // Uninitialized, so that a stream pays only for the pages that it fills.
    std::unique_ptr<std::uint8_t[]> buffer(new std::uint8_t[capacity]);
    std::size_t size = 0;
    while (const std::size_t count = file.read({buffer.get() + size, capacity - size})) {
        size += count;
        if (size == known_size)
            break;
        if (size > std::max(largest_text_input, known_size))
            throw too_large(input.name);
        if (size == capacity) {
            capacity = capacity * 4 < largest_text_input / 2 ? capacity * 4 : largest_text_input + 1;
            std::unique_ptr<std::uint8_t[]> larger(new std::uint8_t[capacity]);
            std::memcpy(larger.get(), buffer.get(), size);
            buffer = std::move(larger);
        }
    }
    input.bytes = {buffer.get(), size};
    input.storage = std::shared_ptr<std::uint8_t[]>(std::move(buffer));
}

bool looks_like_utf16(std::string_view text) {
    return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
           (text.size() >= 4 && (text[0] == 0) != (text[1] == 0) && (text[0] == 0) == (text[2] == 0) &&
            (text[1] == 0) == (text[3] == 0));
}

} // namespace

bool is_module_or_library(const std::string& path) {
    std::array<std::uint8_t, shared_magic.size()> start{};
    try {
        system::File(path, system::File::Mode::read).read(start);
    } catch (const Failure&) {
        return false;
    }
    return as_text(start) == shared_magic;
}

InputFile read_file(const std::string& path) {
    const bool standard = path == "-";
    system::File file = standard ? system::File::standard(0) : system::File(path, system::File::Mode::read);
    const system::FileStatus status = file.status();
    InputFile input{standard ? std::string(standard_input_name) : path};
    if (status.kind == system::FileKind::directory)
        throw Failure({path}, "cannot read: it is a directory");
    if (status.kind == system::FileKind::regular)
        input.identity = status.identity;
    const std::uint64_t size = input.identity && !standard ? status.size : 0;
    if (size > largest_library)
        throw Failure({path},
                      "the file is larger than the limits of 256 MiB for text and 2 GiB for a library");
    if (size > largest_text_input && !is_module_or_library(path))
        throw too_large(path);
    if (size >= smallest_mapped_file && system::can_replace_open_files)
        map(input, path);
    else
        read_all(input, file, size);
    return input;
}

InputFile memory_file(std::string name, Bytes bytes) {
    auto storage = std::make_shared<const Bytes>(std::move(bytes));
    const ByteView view = *storage;
    return {std::move(name), view, std::move(storage)};
}

LineReader::LineReader(const InputFile& file) : rest_(as_text(file.bytes)) {
    if (rest_.size() > largest_text_input)
        throw too_large(file.name);
    if (looks_like_utf16(rest_))
        throw Failure({file.name, 1}, "the file is UTF-16 text", "save it as UTF-8 or ASCII");
    if (rest_.ends_with('\x1A')) // DOS's end-of-file mark
        rest_.remove_suffix(1);
    const std::size_t first_feed = rest_.find('\n');
    if (first_feed == std::string_view::npos ||
        (first_feed + 1 == rest_.size() && rest_.find('\r') < first_feed - 1))
        line_end_ = '\r';
}

std::optional<std::string_view> LineReader::next() {
    if (rest_.empty())
        return std::nullopt;
    std::string_view line = rest_.substr(0, rest_.find(line_end_));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    ++number_;
    while (line.ends_with('\r') || line.ends_with('\n'))
        line.remove_suffix(1);
    // On any line, because files joined with `cat` keep theirs.
    if (line.starts_with(byte_order_mark))
        line.remove_prefix(byte_order_mark.size());
    return line;
}

} // namespace sicxe
