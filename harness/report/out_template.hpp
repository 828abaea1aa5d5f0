// File names with placeholders: {host}, {gpu}, {uuid}, {driver}, {date} and {time}.
#pragma once

#include <string>

#include "report/report.hpp"

namespace warpgauge {

// Throws InputError for an unknown placeholder, as do the functions below.
void require_known_placeholders(const std::string& pattern);

// A value keeps only letters, digits, '.', '_' and '-', so it cannot lead out of the folder.
std::string expand_out_template(const std::string& pattern, const Report& report);

// A glob(3) pattern for every name that the template can give.
std::string out_template_glob(const std::string& pattern);

}  // namespace warpgauge
