#include "common/object/fixed_section.hpp"

#include "common/isa/instruction.hpp"

namespace sicxe {
namespace {

bool holds_own_address(const Instruction& instruction, std::uint32_t section_length) {
    if (instruction.operation->operands != Operands::memory || instruction.pc_relative ||
        instruction.base_relative)
        return false;
    const bool sets_base = instruction.opcode() == Opcode::LDB && instruction.format == Format::four;
    return (instruction.addressing != Addressing::immediate || sets_base) &&
           instruction.target(0) < section_length;
}

/// Follows the code from each way in. Data decodes as short instructions with direct addresses all too
/// easily, so one of those counts only when its path goes on to prove itself with a jump or RSUB.
class CodeWalk {
public:
    explicit CodeWalk(const ControlSection& section) : section_(section) {
        for (const TextRun& run : section.text)
            seen_.resize(run.end());
        for (const Definition& definition : section.definitions)
            starts_.push_back(definition.offset);
        starts_.push_back(section.transfer.value_or(0));
    }

    /// The offset of an instruction that holds one of the section's addresses.
    std::optional<Offset> find() {
        while (!starts_.empty()) {
            const Offset start = starts_.back();
            starts_.pop_back();
            if (const auto found = follow(start))
                return found;
        }
        return std::nullopt;
    }

private:
    std::optional<Offset> follow(Offset offset) {
        std::optional<Offset> suspect;
        while (is_first_visit(offset, suspect.has_value())) {
            const auto instruction = decode(section_.text_from(offset));
            if (!instruction || !instruction->has_legal_flags())
                break;
            if (holds_own_address(*instruction, section_.length)) {
                if (instruction->format == Format::four)
                    return offset;
                suspect = suspect.value_or(offset);
            }
            const Opcode opcode = instruction->opcode();
            if (suspect && (is_jump(opcode) || opcode == Opcode::RSUB))
                return suspect;
            if (is_jump(opcode) && instruction->pc_relative &&
                instruction->addressing != Addressing::indirect)
                starts_.push_back(instruction->target(offset));
            if (opcode == Opcode::J || opcode == Opcode::RSUB)
                break;
            offset += instruction->length;
        }
        return std::nullopt;
    }

    bool is_first_visit(Offset offset, bool with_suspect) {
        const std::uint8_t mark = with_suspect ? 2 : 1;
        if (offset >= seen_.size() || (seen_[offset] & mark) != 0)
            return false;
        seen_[offset] |= mark;
        return true;
    }

    const ControlSection& section_;
    std::vector<Offset> starts_;
    Bytes seen_;
};

} // namespace

std::string why_fixed(const ControlSection& section) {
    if (section.start != 0)
        return "it was assembled for that address and has no M records";
    const auto offset = CodeWalk(section).find();
    if (!offset)
        return "";
    const Instruction instruction = *decode(section.text_from(*offset));
    return formatted("it has no M records, and the {} at {:06X} holds its address {:06X}",
                     instruction.operation->mnemonic, *offset, instruction.target(0));
}

std::string explain_fixed(const ControlSection& section) {
    return formatted("section {} is fixed at {:06X}, because {}", section.title(), section.start,
                     section.fixed_because);
}

} // namespace sicxe
