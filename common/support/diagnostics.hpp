// One error policy: report, go on with a stand-in, and stop between passes. What cannot go on throws Failure.
#pragma once

#include "common/support/format.hpp"
#include "common/support/types.hpp"

#include <deque>
#include <exception>
#include <string>

namespace sicxe {

/// Either part may be unknown: an empty file, or line 0.
struct Location {
    std::string file;
    std::uint32_t line = 0;
};

/// "FILE:LINE", or as much of it as is known.
std::string to_string(const Location& location);

enum class Severity : std::uint8_t { note, warning, error };

/// Holds users' text as it is; printing escapes it.
struct Diagnostic {
    Severity severity = Severity::error;
    Location location{};
    std::string message{};
    std::string excerpt{};
    std::size_t caret_column = 0;
    std::size_t caret_width = 0;
    std::vector<Diagnostic> notes{};

    /// Adds a note, unless `text` is empty.
    Diagnostic& note(std::string text, Location where = {});

    /// Shows `line` with a caret under `part`, which is a view into it.
    Diagnostic& show(std::string_view line, std::string_view part);
};

/// An error after which the work in hand cannot go on.
class Failure : public std::exception {
public:
    explicit Failure(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}
    Failure(Location location, std::string message, std::string note = {});

    const char* what() const noexcept override { return diagnostic_.message.c_str(); }
    const Diagnostic& diagnostic() const { return diagnostic_; }

private:
    Diagnostic diagnostic_;
};

/// Ends the run between passes; the errors are already in the Diagnostics.
class Stopped : public std::exception {};

class Diagnostics {
public:
    static constexpr std::size_t most_errors = 20;
    static constexpr std::size_t most_warnings = 50;

    /// `tool` opens the messages that have no file.
    explicit Diagnostics(std::string tool) : tool_(std::move(tool)) {}

    void make_warnings_errors() { warnings_are_errors_ = true; }

    // The result is for adding notes, and is valid until the next message.
    Diagnostic& error(Location location, std::string message);
    Diagnostic& warning(Location location, std::string message);
    Diagnostic& note(Location location, std::string message);
    Diagnostic& report(Diagnostic diagnostic);

    /// Reports a failure, at `place` if it names no line of its own.
    Diagnostic& report(const Failure& failure, const Location& place = {});

    std::size_t error_count() const { return errors_; }
    std::size_t warning_count() const { return warnings_; }

    /// Further errors will not be shown, so they are not worth looking for.
    bool is_full() const { return errors_ >= most_errors; }

    /// Throws Stopped if there has been an error.
    void stop_on_errors() const;

    /// The messages since the last flush.
    std::string text(bool colour = false) const;

    /// Prints them on standard error.
    void flush();

private:
    std::string tool_;
    std::deque<Diagnostic> pending_;
    Diagnostic discarded_;
    std::size_t errors_ = 0;
    std::size_t warnings_ = 0;
    bool warnings_are_errors_ = false;
};

} // namespace sicxe
