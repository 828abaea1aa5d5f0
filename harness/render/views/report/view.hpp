// One report, or several, in each of its formats.
#pragma once

#include <span>
#include <string>

#include "health/health.hpp"
#include "render/charts/report_charts.hpp"
#include "render/formats/document.hpp"
#include "report/summary.hpp"

namespace warpgauge {

// In any format but JSON and JUnit. Throws InputError for an SVG that would be empty.
std::string render_report(const Summary& summary, Format format,
                          Plotted plotted = Plotted::bandwidth);

// Side by side, or summed up if they are many, after their health if it has any GPU. A report is
// called by its file where nothing else tells it apart.
std::string render_reports(std::span<const Summary> summaries,
                           const std::vector<std::string>& files, const FleetHealth& health,
                           Format format, Plotted plotted);

// Each variant's error beside its speed, as text, Markdown or HTML.
std::string render_errors(const Summary& summary, Format format);

// The text, cut to fit a screen.
std::string brief_report_text(const Summary& summary);

// Each variant at its best, in tables and in pictures.
std::vector<Section> best_variant_tables(const Summary& summary, Format format, bool brief = false);
std::vector<Section> report_pictures(const Summary& summary);
// What `--bits` found, with a row for each kernel and type.
Section stability_section(const Report& report);
Section every_case(const Summary& summary);
std::string report_svg(const Summary& summary, Plotted plotted);
std::string report_csv(std::span<const Summary> summaries);
std::vector<std::string> report_warnings(const Summary& summary, Format format, bool brief = false);

// Google Benchmark's JSON, with a row for each round or for each case, or Bencher's.
std::string exported(const Summary& summary, Format format);

}  // namespace warpgauge
