#pragma once

#include "linkedit/report/report.hpp"

namespace sicxe::linkedit {

/// docs/reports.md lists the keys.
std::string json_map(const Report& report);

} // namespace sicxe::linkedit
