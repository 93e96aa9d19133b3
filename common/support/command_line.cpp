#include "common/support/command_line.hpp"

#include "common/support/text.hpp"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include <algorithm>

namespace sicxe {
namespace {

namespace options = boost::program_options;

constexpr int deepest_response_file = 32;

template <class Visitor>
void for_each_option(const CommandDescription& command, Visitor visit) {
    for (const OptionGroup& group : command.groups)
        std::for_each(group.options.begin(), group.options.end(), visit);
    std::for_each(standard_options().begin(), standard_options().end(), visit);
}

void add_word(std::vector<std::string>& words, const std::string& word, OutputGuard& guard, int depth);

void add_response_file(std::vector<std::string>& words, const std::string& path, OutputGuard& guard,
                       int depth) {
    if (depth == deepest_response_file)
        throw Failure({path}, formatted("response files are nested more than {} deep", deepest_response_file),
                      "does one name itself?");
    const InputFile file = read_file(path);
    guard.add_input(file);
    LineReader lines(file);
    while (const auto line = lines.next())
        if (!trimmed(*line).starts_with('#'))
            for (const std::string& word : split_words(*line))
                add_word(words, word, guard, depth + 1);
}

void add_word(std::vector<std::string>& words, const std::string& word, OutputGuard& guard, int depth) {
    if (word.size() > 1 && word.front() == '@')
        add_response_file(words, word.substr(1), guard, depth);
    else
        words.push_back(word);
}

bool is_operand(const std::string& word) {
    return word.size() < 2 || word.front() != '-';
}

options::options_description boost_description(const CommandDescription& command) {
    options::options_description description;
    for_each_option(command, [&](const OptionDescription& option) {
        std::string names(option.name);
        if (option.letter != 0)
            names += {',', option.letter};
        description.add_options()(names.c_str(), new options::untyped_value(option.value.empty()));
    });
    return description;
}

Failure unknown_option(const CommandDescription& command, const std::string& word) {
    const std::string given = word.substr(0, word.find('='));
    NearSpelling spelling(given);
    for_each_option(command,
                    [&](const OptionDescription& option) { spelling.offer(formatted("--{}", option.name)); });
    const std::string hint = spelling.hint();
    return {{},
            formatted("unknown option {}", given),
            hint.empty() ? formatted("see {} --help", command.name) : hint};
}

void note_mistake(CommandLine& line, const Failure& failure) {
    if (!line.mistake)
        line.mistake = failure;
}

/// Whether the option's value is in the next word.
bool awaits_value(const CommandDescription& command, std::string_view word) {
    bool awaits = false;
    for_each_option(command, [&](const OptionDescription& option) {
        const bool named = word.starts_with("--") ? word.substr(2) == option.name
                                                  : word.size() == 2 && word[1] == option.letter;
        awaits |= named && !option.value.empty();
    });
    return awaits;
}

/// Boost's parser takes quadratic time over a long line and stops at a mistake, so it gets one option a call.
void parse_option(const CommandDescription& command, const options::options_description& description,
                  std::span<const std::string> words, CommandLine& line) {
    namespace style = options::command_line_style;
    try {
        const auto parsed = options::command_line_parser(std::vector(words.begin(), words.end()))
                                .options(description)
                                .style(style::unix_style & ~style::allow_guessing)
                                .run();
        for (const options::option& option : parsed.options)
            line.arguments.push_back({option.string_key, option.value.empty() ? "" : option.value.front()});
    } catch (const options::unknown_option&) {
        note_mistake(line, unknown_option(command, words.front()));
    } catch (const options::error& error) {
        note_mistake(line, Failure({}, error.what(), formatted("see {} --help", command.name)));
    }
}

void append_wrapped(std::string& text, std::string_view words, std::size_t indent) {
    constexpr std::size_t width = 100;
    while (words.size() > width - indent) {
        const std::size_t cut = words.rfind(' ', width - indent);
        append(text, "{}\n{:{}}", words.substr(0, cut), "", indent);
        words.remove_prefix(cut + 1);
    }
    append(text, "{}\n", words);
}

void append_group(std::string& text, const OptionGroup& group) {
    constexpr std::size_t help_column = 30;
    append(text, "\n{}:\n", group.title);
    for (const OptionDescription& option : group.options) {
        const std::string letter = option.letter != 0 ? formatted("-{},", option.letter) : "";
        const std::string form = formatted("  {:3} --{} {}", letter, option.name, option.value);
        if (form.size() < help_column)
            append(text, "{:{}}", form, help_column);
        else
            append(text, "{}\n{:{}}", form, "", help_column);
        append_wrapped(text, option.help, help_column);
    }
}

std::string help_text(const CommandDescription& command) {
    std::string text = formatted("Usage: {} {}\n\n", command.name, command.usage);
    append_wrapped(text, command.description, 0);
    for (const OptionGroup& group : command.groups)
        append_group(text, group);
    append_group(text, {"General", standard_options()});
    append(text, "\nExamples:\n{}\n", command.examples);
    append_wrapped(text, formatted("Exit status: {}", command.exit_statuses), 0);
    return text;
}

} // namespace

CommandLine parse_command_line(const CommandDescription& command, const std::vector<std::string>& given,
                               OutputGuard& guard) {
    CommandLine line;
    std::vector<std::string> words;
    const auto given_dashes = std::find(given.begin(), given.end(), "--");
    for (auto word = given.begin(); word != given_dashes; ++word) {
        try {
            add_word(words, *word, guard, 0);
        } catch (const Failure& failure) {
            note_mistake(line, failure);
        }
    }
    words.insert(words.end(), given_dashes, given.end());
    if (const auto dashes = std::find(words.begin(), words.end(), "--"); dashes != words.end()) {
        line.after_dashes.assign(dashes + 1, words.end());
        words.erase(dashes, words.end());
    }

    const options::options_description description = boost_description(command);
    for (std::span<const std::string> rest = words; !rest.empty();) {
        const std::size_t count =
            !is_operand(rest.front()) && rest.size() > 1 && awaits_value(command, rest.front()) ? 2 : 1;
        if (is_operand(rest.front()))
            line.arguments.push_back({"", rest.front()});
        else
            parse_option(command, description, rest.first(count), line);
        rest = rest.subspan(count);
    }
    return line;
}

std::vector<std::string> split_words(std::string_view line) {
    // No escape character: a backslash belongs to a Windows path.
    return options::split_unix(std::string(line), " \t", "'\"", "");
}

bool answer_standard_options(const CommandDescription& command, const CommandLine& line) {
    const auto asked =
        std::find_if(line.arguments.begin(), line.arguments.end(), [](const Argument& argument) {
            return argument.name == "help" || argument.name == "version";
        });
    if (asked == line.arguments.end())
        return false;
    print(asked->name == "help" ? help_text(command) : formatted("{} {}\n", command.name, version()));
    return true;
}

std::span<const OptionDescription> standard_options() {
    static constexpr OptionDescription standard[]{
        {"help", 'h', "", "print this help"},
        {"version", 0, "", "print the version"},
    };
    return standard;
}

std::string_view version() {
    return SICXE_VERSION;
}

Address parse_address(std::string_view text, std::string_view what) {
    const auto address = parse_hex(text);
    if (!address || *address >= memory_size)
        throw UsageError(formatted("{} must be a hexadecimal address from 0 to FFFFF, not '{}'", what, text));
    return *address;
}

} // namespace sicxe
