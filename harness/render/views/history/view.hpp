// A history in each of its formats.
#pragma once

#include <string>

#include "history/trends.hpp"
#include "render/formats/document.hpp"

namespace warpgauge {

// The steps, driver changes and notes of each series, newest first; a page and JSON have every run
// too. With `only_runs`, text and Markdown are the table of runs.
std::string render_history(const Trends& trends, Format format, bool only_runs);

// The rest is for this folder. docs/history.md describes the JSON's fields.
std::string history_json(const Trends& trends);
std::string history_csv(const Trends& trends);
Section trend_pictures(const SeriesTrends& trends);
std::string series_title(const Series& series);

}  // namespace warpgauge
