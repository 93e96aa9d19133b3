#ifdef _WIN32

#include "tests/support/process.hpp"

#include <mutex>
#include <stdexcept>

#include <boost/nowide/convert.hpp>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

namespace sicxe::test {
namespace {

using boost::nowide::widen;

/// As CommandLineToArgvW undoes it: backslashes count double only before a quote.
std::string quoted(const std::string& word) {
    std::string text = "\"";
    std::size_t backslashes = 0;
    for (const char character : word) {
        if (character == '"')
            text.append(backslashes + 1, '\\');
        backslashes = character == '\\' ? backslashes + 1 : 0;
        text += character;
    }
    return text.append(backslashes, '\\') + '"';
}

HANDLE open_for_child(const std::string& path, DWORD access, DWORD disposition) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    return CreateFileW(widen(path).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                       disposition, 0, nullptr);
}

HANDLE start(const std::string& command, const std::string& folder, const StreamPaths& streams) {
    // One at a time, or a child would inherit another's streams and keep them from being removed.
    static std::mutex starting;
    const std::lock_guard lock(starting);
    STARTUPINFOW startup{};
    startup.cb = sizeof startup;
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdInput = open_for_child(streams[0], GENERIC_READ, OPEN_EXISTING);
    startup.hStdOutput = open_for_child(streams[1], GENERIC_WRITE, CREATE_ALWAYS);
    startup.hStdError = open_for_child(streams[2], GENERIC_WRITE, CREATE_ALWAYS);
    PROCESS_INFORMATION child{};
    const BOOL started = CreateProcessW(nullptr, widen(command).data(), nullptr, nullptr, TRUE, 0, nullptr,
                                        widen(folder).c_str(), &startup, &child);
    for (HANDLE stream : {startup.hStdInput, startup.hStdOutput, startup.hStdError})
        CloseHandle(stream);
    if (!started)
        throw std::runtime_error("cannot run " + command);
    CloseHandle(child.hThread);
    return child.hProcess;
}

} // namespace

int run_process(const std::string& program, const std::vector<std::string>& arguments,
                const std::string& folder, const StreamPaths& streams) {
    std::string command = quoted(program);
    for (const std::string& argument : arguments)
        command += ' ' + quoted(argument);
    HANDLE child = start(command, folder, streams);
    WaitForSingleObject(child, INFINITE);
    DWORD status = 0;
    GetExitCodeProcess(child, &status);
    CloseHandle(child);
    return static_cast<int>(status);
}

} // namespace sicxe::test

#endif
