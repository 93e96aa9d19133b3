#pragma once

#include "linkedit/link/link.hpp"
#include "linkedit/output/outputs.hpp"

namespace sicxe::linkedit {

/// What --map, --explain and --why ask for. They describe a run's last link.
class Reports {
public:
    explicit Reports(const EditorOptions& options) : options_(options) {}

    /// Takes the place of any earlier link. `title` names what it makes.
    void note_link(Program program, Link link, std::string title);

    void add_to(Outputs& outputs, Diagnostics& diagnostics) const;

private:
    struct Subject {
        Program program;
        Link link;
        std::string title;
    };

    bool are_wanted() const { return !options_.maps.empty() || !options_.why.empty() || options_.explains; }

    const EditorOptions& options_;
    std::optional<Subject> subject_;
};

} // namespace sicxe::linkedit
