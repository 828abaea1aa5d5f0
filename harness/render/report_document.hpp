// What one report says, shared by its Markdown and HTML.
#pragma once

#include <optional>
#include <string>

#include "analyze/summary.hpp"
#include "render/document.hpp"

namespace warpgauge {

// The headline, summary and warnings, and a section for the cases that have no time.
Document report_lead(const Summary& summary);

Section context_section(const Summary& summary);

// The lead, each variant's best launch shape, the cases that have other tools' names, and the
// context.
Document report_document(const Summary& summary);

// Three digits, or all that come before the point: "0.812", "96.7", "4291". Empty for nothing.
std::string format_figure(std::optional<double> value);

}  // namespace warpgauge
