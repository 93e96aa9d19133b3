#include "common/support/diagnostics.hpp"

#include "common/support/system.hpp"
#include "common/support/text.hpp"

#include <algorithm>
#include <cstdlib>

namespace sicxe {
namespace {

/// Tabs become one blank, so that the caret lines up whatever the tab stops.
std::string printable(std::string text) {
    std::replace(text.begin(), text.end(), '\t', ' ');
    return escaped(text);
}

std::size_t columns_of(const std::string& text) {
    const std::string shown = printable(text);
    const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
    return static_cast<std::size_t>(std::count_if(shown.begin(), shown.end(), starts_character));
}

void render(std::string& text, const Diagnostic& diagnostic, std::string_view tool, bool colour) {
    constexpr std::array labels{"note", "warning", "error"};
    constexpr std::array tints{"\033[1;36m", "\033[1;35m", "\033[1;31m"};
    const auto level = static_cast<std::size_t>(diagnostic.severity);
    const char* tint = colour ? tints[level] : "";
    const char* plain = colour ? "\033[0m" : "";

    const std::string place =
        diagnostic.location.file.empty() ? std::string(tool) : to_string(diagnostic.location);
    if (!place.empty())
        append(text, "{}{}:{} ", colour ? "\033[1m" : "", escaped(place), plain);
    append(text, "{}{}:{} {}\n", tint, labels[level], plain, printable(diagnostic.message));
    if (!diagnostic.excerpt.empty()) {
        const std::size_t indent = columns_of(diagnostic.excerpt.substr(0, diagnostic.caret_column));
        const std::size_t width =
            columns_of(diagnostic.excerpt.substr(diagnostic.caret_column, diagnostic.caret_width));
        append(text, "    {}\n    {}{}{:~<{}}{}\n", printable(diagnostic.excerpt), std::string(indent, ' '),
               tint, "^", width, plain);
    }
    for (const Diagnostic& note : diagnostic.notes)
        render(text, note, "", colour);
}

} // namespace

std::string to_string(const Location& location) {
    return location.line == 0 ? location.file : formatted("{}:{}", location.file, location.line);
}

Diagnostic& Diagnostic::note(std::string text, Location where) {
    if (!text.empty())
        notes.push_back({Severity::note, std::move(where), std::move(text)});
    return *this;
}

Diagnostic& Diagnostic::show(std::string_view line, std::string_view part) {
    // A line may be megabytes long, so only the caret's neighbourhood is kept.
    constexpr std::size_t margin = 80;
    const auto column = std::min(static_cast<std::size_t>(part.data() - line.data()), line.size());
    const std::size_t skipped = column > margin ? column - margin : 0;
    excerpt = line.substr(skipped, 2 * margin);
    caret_column = column - skipped;
    caret_width = part.size();
    return *this;
}

Failure::Failure(Location location, std::string message, std::string note)
    : diagnostic_{Severity::error, std::move(location), std::move(message)} {
    diagnostic_.note(std::move(note));
}

Diagnostic& Diagnostics::error(Location location, std::string message) {
    return report(Diagnostic{Severity::error, std::move(location), std::move(message)});
}

Diagnostic& Diagnostics::warning(Location location, std::string message) {
    return report(Diagnostic{Severity::warning, std::move(location), std::move(message)});
}

Diagnostic& Diagnostics::note(Location location, std::string message) {
    return report(Diagnostic{Severity::note, std::move(location), std::move(message)});
}

Diagnostic& Diagnostics::report(const Failure& failure, const Location& place) {
    Diagnostic diagnostic = failure.diagnostic();
    if (diagnostic.location.line == 0 && !place.file.empty()) {
        if (!diagnostic.location.file.empty())
            diagnostic.message = formatted("{}: {}", diagnostic.location.file, diagnostic.message);
        diagnostic.location = place;
    }
    return report(std::move(diagnostic));
}

Diagnostic& Diagnostics::report(Diagnostic diagnostic) {
    if (diagnostic.severity == Severity::warning && warnings_are_errors_)
        diagnostic.severity = Severity::error;
    if (diagnostic.severity != Severity::note) {
        const bool is_error = diagnostic.severity == Severity::error;
        const std::size_t count = ++(is_error ? errors_ : warnings_);
        const std::size_t most = is_error ? most_errors : most_warnings;
        if (count == most + 1)
            note({}, formatted("only the first {} {} are shown", most, is_error ? "errors" : "warnings"));
        if (count > most)
            return discarded_ = Diagnostic{};
    }
    return pending_.emplace_back(std::move(diagnostic));
}

void Diagnostics::stop_on_errors() const {
    if (errors_ != 0)
        throw Stopped();
}

std::string Diagnostics::text(bool colour) const {
    std::string text;
    for (const Diagnostic& diagnostic : pending_)
        render(text, diagnostic, tool_, colour);
    return text;
}

void Diagnostics::flush() {
    if (pending_.empty())
        return;
    const char* no_colour = std::getenv("NO_COLOR");
    const bool colour = (no_colour == nullptr || *no_colour == '\0') && system::standard_error_takes_colour();
    try {
        system::File::standard(2).write(bytes_of(text(colour)));
    } catch (const Failure&) { // there is nowhere left to say so
    }
    pending_.clear();
}

} // namespace sicxe
