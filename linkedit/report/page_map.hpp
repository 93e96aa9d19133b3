#pragma once

#include "linkedit/report/report.hpp"

namespace sicxe::linkedit {

/// One HTML file that needs nothing else: the JSON map, and the script under page/ that shows it.
std::string page_map(const Report& report);

} // namespace sicxe::linkedit
