// warpgauge's own report format.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "report/report.hpp"

namespace warpgauge {

inline constexpr const char* report_format = "warpgauge-report";
inline constexpr std::uint64_t report_format_version = 1;

// Throws FieldError unless the case has samples exactly when it is `ok`, each round once.
void require_consistent(const CaseResult& result);

// The whole file: the context indented, then one case a line, each with its derived figures.
std::string report_to_json(const Report& report);

// Derived figures are computed again from the samples, not read. Throws FieldError for a malformed
// report, and for one of a newer format version.
Report report_from_json(const nlohmann::ordered_json& json);

}  // namespace warpgauge
