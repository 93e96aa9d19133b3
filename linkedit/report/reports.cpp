#include "linkedit/report/reports.hpp"

#include "common/support/paths.hpp"
#include "linkedit/report/explanation.hpp"
#include "linkedit/report/json_map.hpp"
#include "linkedit/report/text_map.hpp"

namespace sicxe {
namespace {

std::string map_for(const std::string& path, const Report& report) {
    return has_ending(path, ".json") ? json_map(report) : text_map(report);
}

} // namespace

void Reports::note_link(Program program, Link link, std::string title) {
    if (are_wanted())
        subject_.emplace(Subject{std::move(program), std::move(link), std::move(title)});
}

void Reports::add_to(Outputs& outputs, Diagnostics& diagnostics) const {
    if (!are_wanted() || diagnostics.error_count() != 0)
        return;
    if (!subject_)
        throw Failure({}, "--map, --why and --explain describe a link, and this run makes none",
                      "--inspect describes a library or a module as it is");
    const Report report = report_on(subject_->program, subject_->link, subject_->title);
    if (options_.explains)
        outputs.add_text(explain_link(report));
    for (const std::string& path : options_.maps)
        outputs.add_report(path, map_for(path, report));
}

} // namespace sicxe
