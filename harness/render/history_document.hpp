// What a history says, shared by its text, Markdown and HTML.
#pragma once

#include <string>

#include "analyze/trends.hpp"
#include "render/document.hpp"

namespace warpgauge {

// The steps, driver changes and notes of each series, newest first.
Document history_document(const Trends& trends);

// Every run, newest first.
Table runs_table(const Trends& trends);

// The GPU model, or words for having none.
std::string series_title(const Series& series);

}  // namespace warpgauge
