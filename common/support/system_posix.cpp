#ifndef _WIN32

#include "common/support/system.hpp"

#include "common/support/diagnostics.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace sicxe::system {
namespace {

/// A signal handler can reach nothing else.
struct {
    volatile std::sig_atomic_t count = 0;
    volatile std::sig_atomic_t has_ended_wait = 0;
} interrupts;

[[noreturn]] void fail(const std::string& path, std::string_view action) {
    const char* reason = std::strerror(errno);
    throw Failure({path}, formatted("cannot {}: {}", action, reason));
}

FileStatus converted(const struct stat& status) {
    const FileKind kind = S_ISREG(status.st_mode)   ? FileKind::regular
                          : S_ISDIR(status.st_mode) ? FileKind::directory
                                                    : FileKind::stream;
    return {kind,
            static_cast<std::uint64_t>(status.st_size),
            {static_cast<std::uint64_t>(status.st_dev), static_cast<std::uint64_t>(status.st_ino)}};
}

int flags_of(const std::string& path, File::Mode mode) {
    if (mode == File::Mode::read)
        return O_RDONLY;
    // Whoever opened the stream has emptied the file behind it, if that was wanted.
    if (is_device_name(path))
        return O_WRONLY | O_APPEND;
    return O_WRONLY | O_CREAT | (mode == File::Mode::truncate ? O_TRUNC : O_EXCL);
}

/// Or the next file opened would get the stream's number, and its bytes. The filler is opened in the wrong
/// direction, so using the stream still fails.
void fill_closed_standard_streams() {
    std::array<pollfd, 3> streams{{{STDIN_FILENO, 0, 0}, {STDOUT_FILENO, 0, 0}, {STDERR_FILENO, 0, 0}}};
    ::poll(streams.data(), streams.size(), 0);
    for (const pollfd& stream : streams)
        // macOS says POLLNVAL of an open device too.
        if ((stream.revents & POLLNVAL) != 0 && ::fcntl(stream.fd, F_GETFD) < 0)
            ::open("/dev/null", stream.fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/// Unless hang-ups are ignored, as under `nohup`.
void terminate_on_hang_up() {
    struct sigaction action {};
    if (::sigaction(SIGHUP, nullptr, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action.sa_handler = [](int) { std::raise(SIGTERM); };
    action.sa_flags = 0;
    ::sigaction(SIGHUP, &action, nullptr);
}

} // namespace

std::vector<std::string> start_process(int count, char** arguments) {
    fill_closed_standard_streams();
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    return {arguments + (count > 0 ? 1 : 0), arguments + count};
}

void prefer_large_pages() {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
    // Grows the one heap ahead of need, marks that stretch, and gives it back to malloc for good.
    constexpr std::size_t large_page = std::size_t{2} << 20;
    constexpr int stretch = 30 << 20;
    ::mallopt(M_ARENA_MAX, 1);
    ::mallopt(M_MMAP_THRESHOLD, stretch + 1024);
    ::mallopt(M_TRIM_THRESHOLD, 4 * stretch);
    void* const block = std::malloc(stretch);
    void* start = block;
    std::size_t size = stretch;
    if (block != nullptr && std::align(large_page, large_page, start, size) != nullptr)
        ::madvise(start, size - size % large_page, MADV_HUGEPAGE);
    std::free(block);
#endif
}

std::string executable_path() {
    std::error_code ignored;
#ifdef __APPLE__
    char path[4096];
    std::uint32_t size = sizeof path;
    return _NSGetExecutablePath(path, &size) == 0 ? std::filesystem::canonical(path, ignored).string() : "";
#else
    return std::filesystem::read_symlink("/proc/self/exe", ignored).string();
#endif
}

bool standard_error_takes_colour() {
    return is_terminal(STDERR_FILENO);
}

bool is_terminal(int number) {
    return ::isatty(number) != 0;
}

volatile std::sig_atomic_t& catch_interrupts() {
    struct sigaction action {};
    action.sa_handler = [](int signal) {
        if (signal == SIGTERM)
            ::alarm(3);
        // Not the second, because `timeout` sends its signal twice.
        interrupts.count = interrupts.count + 1;
        interrupts.has_ended_wait = 0;
        if (interrupts.count == 3) {
            std::signal(SIGINT, SIG_DFL);
            std::raise(SIGINT);
        }
    };
    ::sigaction(SIGINT, &action, nullptr);
    ::sigaction(SIGTERM, &action, nullptr);
    terminate_on_hang_up();
    return interrupts.count;
}

std::optional<FileStatus> status_of(const std::string& path) {
    struct stat status {};
    return ::stat(path.c_str(), &status) == 0 ? std::optional(converted(status)) : std::nullopt;
}

File::File(std::string path, Mode mode)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags_of(path_, mode) | O_CLOEXEC, 0666)),
      owned_(true) {
    if (descriptor_ < 0)
        fail(path_, mode == Mode::read ? "read" : "write");
}

File File::standard(int number) {
    return {standard_stream_name(number), number, false};
}

File::~File() {
    if (owned_)
        ::close(descriptor_);
}

FileStatus File::status() const {
    struct stat status {};
    if (::fstat(descriptor_, &status) != 0)
        fail(path_, "read");
    return converted(status);
}

std::optional<std::size_t> File::read_unless_interrupted(std::span<std::uint8_t> buffer) {
    // Ctrl-C may have come just before the wait, as when it answers a prompt that was flushed for this read.
    if (interrupts.count != 0 && interrupts.has_ended_wait == 0) {
        interrupts.has_ended_wait = 1;
        return std::nullopt;
    }
    const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
    if (count < 0 && errno != EINTR)
        fail(path_, "read");
    return count < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(count));
}

void File::write(ByteView bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
        if (count >= 0)
            bytes = bytes.subspan(static_cast<std::size_t>(count));
        else if (errno != EINTR)
            fail(path_, "write");
    }
}

void File::sync() {
    if (::fsync(descriptor_) != 0)
        fail(path_, "write");
}

void File::close() {
    if (std::exchange(owned_, false) && ::close(descriptor_) != 0)
        fail(path_, "write");
}

void replace_file(const std::string& from, const std::string& to) {
    struct stat old {};
    const bool replaces = ::stat(to.c_str(), &old) == 0 && S_ISREG(old.st_mode);
    if (replaces)
        ::chmod(from.c_str(), old.st_mode & 0777);
#ifdef RENAME_EXCHANGE
    // Just as atomic. A rename over a file makes ext4 start writing the new one out, a fifth of a small link.
    if (replaces && ::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_EXCHANGE) == 0) {
        ::unlink(from.c_str());
        return;
    }
#endif
    if (::rename(from.c_str(), to.c_str()) != 0)
        fail(to, "write");
}

void require_writable(const std::string& path) {
    if (::access(path.c_str(), W_OK) != 0 && errno != ENOENT)
        fail(path, "write");
}

bool is_device_name(const std::string& path) {
    return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
           path.starts_with("/proc/self/fd/");
}

std::string canonical_name(const std::string& path) {
    std::error_code error;
    const auto canonical = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    return error ? path : canonical.string();
}

unsigned long process_number() {
    return static_cast<unsigned long>(::getpid());
}

FileLock::FileLock(std::string path) : path_(std::move(path)) {
    // The holder removes the file, so a waiter may wake up holding one that has lost its name, and starts
    // over.
    for (;;) {
        const int descriptor = ::open(path_.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (descriptor < 0)
            fail(path_, "lock");
        struct stat held {};
        if (::flock(descriptor, LOCK_EX) != 0 || ::fstat(descriptor, &held) != 0) {
            ::close(descriptor);
            fail(path_, "lock");
        }
        if (const auto named = status_of(path_); named && named->identity == converted(held).identity) {
            handle_ = descriptor;
            return;
        }
        ::close(descriptor);
    }
}

FileLock::~FileLock() {
    ::unlink(path_.c_str());
    ::close(static_cast<int>(handle_));
}

} // namespace sicxe::system

#endif
