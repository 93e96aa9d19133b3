#include "linkedit/assembler/line_checks.hpp"

#include "linkedit/assembler/constants.hpp"

#include <algorithm>

namespace sicxe::linkedit::assembler {
namespace {

/// An operator and a number, which after an operand that is no expression would pass for a comment.
bool at_arithmetic(Scanner scanner) {
    return (scanner.accept_spaced('+') || scanner.accept_spaced('-') || scanner.accept_spaced('*') ||
            scanner.accept_spaced('/')) &&
           is_digit(scanner.peek());
}

bool is_number(std::string_view word) {
    return !word.empty() && is_digit(word.front()) &&
           word.find_first_not_of("0123456789ABCDEFabcdefHhXxo.,+-") == std::string_view::npos;
}

/// Other languages' bit operators. Before words they are only the ornament of a comment.
void check_bit_operator(Scanner scanner, Problems& problems) {
    const std::string_view rest = scanner.rest();
    const std::string_view sign = rest.substr(0, rest.find_first_not_of("<>|&^"));
    if (sign != "<<" && sign != ">>" && sign != "|" && sign != "&" && sign != "^")
        return;
    scanner.advance(sign.size());
    scanner.skip_blanks();
    const std::string fix = "expressions have + - * / and %; if this is a comment, start it with a dot";
    if (is_digit(scanner.peek()) || scanner.peek() == '(' || constant_letter(scanner) != 0)
        throw Problem{sign, formatted("there is no operator {}", sign), fix};
    const bool has_name = is_name(scanner.take_word());
    scanner.skip_blanks();
    if (has_name && scanner.at_comment())
        problems.warn(sign, formatted("there is no operator {}, so this is taken as a comment", sign), fix);
}

/// An X right after an address, with blanks or a dot for its comma, that does not open a sentence.
void check_lost_index(Scanner scanner, const Statement& statement, Problems& problems) {
    if (statement.operation == nullptr || statement.operation->operands != Operands::memory ||
        statement.addressing != Addressing::simple || statement.indexed)
        return;
    const char* start = scanner.position();
    if (!scanner.accept('.'))
        scanner.skip_blanks();
    const bool is_close = scanner.since(start) == " " || scanner.since(start) == ".";
    const std::string_view word = scanner.take_alphanumeric();
    if (!equal_ignoring_case(word, "X"))
        return;
    const bool is_set_off = scanner.peek() == '\t' || scanner.rest().starts_with("  ");
    scanner.skip_blanks();
    if (scanner.at_comment() || (is_close && is_set_off))
        problems.add({word, "a comma is missing before X",
                      formatted("write {},X to index, or start the comment with a blank and a dot",
                                statement.operand)});
}

void check_lost_item(Scanner scanner, Problems& problems) {
    const bool is_constant = constant_letter(scanner) != 0;
    const std::string_view word = scanner.take_word();
    scanner.skip_blanks();
    if (is_constant || (is_number(word) &&
                        (scanner.at_comment() || is_digit(scanner.peek()) || constant_letter(scanner) != 0)))
        problems.warn(word, formatted("this {} is taken as a comment", is_constant ? "constant" : "number"),
                      "put a comma before another item, or a dot before a comment");
}

void check_standard_sic(const Fields& fields) {
    const std::string fix = "it needs SIC/XE: leave out --sic";
    const Operation& operation = *fields.keyword->operation;
    if (!is_standard_sic(operation.opcode))
        throw Problem{fields.operation, formatted("the standard SIC has no {}", operation.mnemonic), fix};
    if (fields.is_extended())
        throw Problem{fields.operation, "the standard SIC has no format 4", fix};
    if (operation.operands == Operands::memory &&
        (fields.rest.starts_with('#') || fields.rest.starts_with('@')))
        throw Problem{fields.rest.substr(0, 1), "the standard SIC has no immediate or indirect addressing",
                      "use a WORD or a literal such as =3, or leave out --sic"};
}

} // namespace

Problem unknown_operation(const Fields& fields) {
    constexpr std::size_t longest_shown = 40;
    const std::string_view word = fields.operation.substr(fields.is_extended() ? 1 : 0, longest_shown);
    std::string fix = keyword_hint(word);
    if (fix.empty())
        fix = "a line is [label] operation [operand]; a comment starts with a dot, and a label alone ends in "
              "a colon";
    return {fields.operation, formatted("unknown operation '{}'", word), fix};
}

Problem ambiguous_line(const Fields& fields) {
    return {fields.label,
            formatted("{} may be a label here, or an operation on {}", fields.label, fields.operation),
            formatted("write {}: for a label, or else start the comment after {} with a dot", fields.label,
                      fields.operation)};
}

void check_label(std::string_view label) {
    if (label.size() > longest_name)
        throw Problem{label, formatted("the name is longer than the limit of {} bytes", longest_name)};
    if (!is_name(label))
        throw Problem{label, formatted("'{}' is not a name", label),
                      "a label has letters, digits and _, and starts with no digit"};
}

void check_operation(const Fields& fields, bool standard_sic) {
    const Keyword& keyword = *fields.keyword;
    const std::string_view name = fields.operation;
    if (fields.is_extended() &&
        (keyword.operation == nullptr || !addresses_memory(keyword.operation->operands)))
        throw Problem{name, formatted("{} has no format 4", trimmed(name.substr(1))), "leave out the +"};
    if (keyword.wants == Wants::operand && keyword.action != Action::pass_on &&
        Scanner(fields.rest).at_comment() &&
        !(keyword.action == Action::flot && fields.rest.starts_with('.')))
        throw Problem{name, formatted("{} needs an operand", name), "put it on the same line, after a blank"};
    if (keyword.action == Action::equ && fields.label.empty())
        throw Problem{name, "EQU needs a label", "write the name to define in front: SIZE EQU 100"};
    if (standard_sic && keyword.operation != nullptr)
        check_standard_sic(fields);
}

void check_rest(Scanner scanner, const Statement& statement, Problems& problems) {
    check_lost_index(scanner, statement, problems);
    const bool after_blank = scanner.skip_blanks();
    if (scanner.at_comment())
        return;
    if (scanner.peek() == ',')
        throw Problem{trimmed(scanner.rest()), "too many operands",
                      "if this is a comment, start it with a dot"};
    if (!after_blank || scanner.peek() == ')' || at_arithmetic(scanner))
        throw Problem{scanner.next_word(), "unexpected text after the operand",
                      "if this is a comment, put a blank and a dot before it"};
    check_bit_operator(scanner, problems);
    if (statement.loads_bytes() && statement.operation == nullptr)
        check_lost_item(scanner, problems);
}

void check_after_csect(Scanner scanner, Problems& problems) {
    const std::string_view word = scanner.take_word();
    scanner.skip_blanks();
    if (is_number(word) && scanner.at_comment())
        problems.warn(word, "this number is taken as a comment",
                      "CSECT takes no address: its section starts at 0, and the linker places it");
}

Address read_start_address(std::string_view operand) {
    Scanner scanner(operand);
    if (scanner.at_comment())
        return 0;
    const bool is_quoted = constant_letter(scanner) == 'X' && scanner.peek(1) == '\'';
    scanner.advance(is_quoted ? 2 : 0);
    std::string_view digits = scanner.take_alphanumeric();
    if (digits.size() > 1 && to_upper(digits.back()) == 'H')
        digits.remove_suffix(1);
    const std::string_view word = Scanner(operand).next_word();
    const auto address = parse_hex(digits);
    if (!address || (is_quoted && !scanner.accept('\'')) || !scanner.at_word_end())
        throw Problem{word, "START's operand is not a hexadecimal address",
                      "for example, START 0 or START 1000"};
    scanner.skip_blanks();
    if (at_arithmetic(scanner))
        throw Problem{scanner.rest().substr(0, 1), "START takes one hexadecimal address, not an expression",
                      "work it out, or if this is a comment, start it with a dot"};
    if (*address >= memory_size)
        throw Problem{word, formatted("address {:X} is outside memory, which ends at FFFFF", *address),
                      "START's operand is hexadecimal"};
    return *address;
}

void check_unused_lone_word(std::string_view word, Problems& problems) {
    const std::string hint = keyword_hint(word, Wants::optional_operand);
    if (!hint.empty())
        problems.add(
            {word, formatted("unknown operation '{}'", word), hint + " If it is a label, add a colon"});
}

void refuse_oversized_section(std::string_view place, Problems& problems) {
    problems.add(
        {place, "the section passes the end of memory here: the limit is 1 MiB",
         "make it smaller or lower its START; sections that share memory can be overlaid with SEGMENT"});
    throw Abandoned();
}

void MacroSkipper::refuse(const Fields& fields) {
    names_.push_back(fields.label.empty() ? Scanner(fields.rest).take_alphanumeric() : fields.label);
    depth_ = 1;
    throw Problem{fields.operation, "macros are not supported",
                  "write the body where the macro is used, or make it a subroutine"};
}

bool MacroSkipper::swallows(const Fields& fields, std::string_view line, SymbolTable& symbols) {
    if (names_.empty())
        return false;
    const auto has = [&fields](std::string_view word) {
        return !word.empty() &&
               (equal_ignoring_case(fields.operation, word) || equal_ignoring_case(fields.label, word));
    };
    if (depth_ != 0) {
        depth_ += has("MACRO") ? 1U : 0U;
        depth_ -= has("MEND") || has("ENDM") ? 1U : 0U;
    } else if (std::none_of(names_.begin(), names_.end(), has)) {
        const std::string_view second = Scanner(fields.rest).next_word();
        if (fields.keyword != nullptr || std::find(names_.begin(), names_.end(), second) == names_.end())
            return false;
    }
    symbols.excuse_names_in(line);
    return true;
}

} // namespace sicxe::linkedit::assembler
