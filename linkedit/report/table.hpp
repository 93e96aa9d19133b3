#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sicxe::linkedit {

/// Text in aligned columns, safe for a terminal.
class Table {
public:
    /// `columns` are the captions, and may be left out.
    explicit Table(std::string heading, std::initializer_list<std::string_view> columns = {});

    void add(std::initializer_list<std::string_view> cells);

    /// A blank line, the heading if it has one, and the rows; nothing if there is no row.
    std::string text() const;

private:
    std::string heading_;
    /// Each cell ends in a tab, or at the end of its row in a newline. Escaping keeps both out of the cells.
    std::string cells_;
    std::size_t captions_size_ = 0;
    std::vector<std::size_t> widths_;
};

/// Six digits, as the textbook writes an address.
std::string hex_address(std::uint32_t address);

/// "A, B, C", however many there are.
template <class Items, class Namer>
std::string comma_separated(const Items& items, Namer name_of) {
    std::string text;
    for (const auto& item : items)
        text.append(text.empty() ? "" : ", ").append(name_of(item));
    return text;
}

} // namespace sicxe::linkedit
