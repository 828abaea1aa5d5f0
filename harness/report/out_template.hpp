// File names with placeholders: {host}, {gpu}, {uuid}, {driver}, {date} and {time}.
#pragma once

#include <string>

#include "report/report.hpp"

namespace warpgauge {

// Both throw InputError for an unknown placeholder.
// A value keeps only letters, digits, '.', '_' and '-', so it cannot lead out of the folder.
std::string expand_out_template(const std::string& pattern, const Report& report);

// A glob(3) pattern for every name that the template can give.
std::string out_template_glob(const std::string& pattern);

}  // namespace warpgauge
