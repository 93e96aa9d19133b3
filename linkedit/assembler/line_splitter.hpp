// Finds a line's label and operation, however it was typed.
//
// Columns cannot be trusted: operations stand in column 1 and labels are indented. So the first word is the
// operation if it is a keyword, and else the label. That leaves the lines that open with two keywords,
// because labels may be spelled like them: `J END` and `END J END`, `LDA LIST` and `LIST RESW 9`.
#pragma once

#include "linkedit/assembler/keywords.hpp"
#include "linkedit/assembler/scanner.hpp"

#include <optional>

namespace sicxe::linkedit::assembler {

struct Fields {
    /// Empty if there is none.
    std::string_view label{};
    /// With its `+`. Empty for a label that stands alone.
    std::string_view operation{};
    /// Null if the operation is unknown.
    const Keyword* keyword = nullptr;
    /// The operand and the comment.
    std::string_view rest{};
    bool label_has_colon = false;
    /// The line also reads as an operation, spelled like `label`, on a symbol spelled like `operation`.
    bool label_is_guess = false;
    /// The operand is optional, and `rest` is words that stand well to the right of this file's operands.
    bool rest_is_set_off = false;

    bool is_extended() const { return operation.starts_with('+'); }
};

class LineSplitter {
public:
    /// Nothing for a blank line or a comment.
    std::optional<Fields> split(std::string_view line);

private:
    bool is_set_off(std::string_view line, std::string_view rest) const;
    Fields split_statement(std::string_view line, Scanner scanner) const;
    Fields choose_reading(std::string_view line, const Fields& first, const Fields& second) const;
    std::optional<bool> label_by_layout(std::string_view line, const Fields& first,
                                        const Fields& second) const;

    /// The previous statement's line up to its operation, which shows where this file keeps operations.
    std::optional<std::string_view> before_operation_;
    std::optional<std::string_view> before_operand_;
    /// The same up to the last label, and up to the last operation that had none.
    std::optional<std::string_view> before_label_;
    std::optional<std::string_view> before_unlabelled_;
    /// Of the statements without a label so far, how many more were indented than started in column 1.
    std::int32_t indented_lead_ = 0;
};

} // namespace sicxe::linkedit::assembler
