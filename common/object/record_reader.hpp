// The strict parser of object records. Their many spellings are settled before it, in record_tokenizer.hpp.
#pragma once

#include "common/object/section.hpp"
#include "common/support/input_file.hpp"

#include <memory>

namespace sicxe {

/// Builds control sections from a deck's lines. Faults go to the diagnostics, and a faulty section is
/// dropped.
class RecordReader {
public:
    explicit RecordReader(Diagnostics& diagnostics);
    ~RecordReader();

    /// Receives each finished section, and each line outside a section that may be something else.
    class Listener {
    public:
        virtual ~Listener() = default;
        virtual void on_section(ControlSection section) = 0;
        /// Returns whether the line was the listener's, such as a directive. If not, it must be a record.
        virtual bool on_line(std::string_view line, std::uint32_t number) = 0;
    };

    void read(const InputFile& file, Listener& listener);

private:
    class Parser;
    std::unique_ptr<Parser> parser_;
};

} // namespace sicxe
