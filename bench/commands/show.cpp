// `warpgauge show`: one report, in any format.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>

#include "cli/command.hpp"
#include "cli/keep_inputs.hpp"
#include "cli/output.hpp"
#include "core/name_filter.hpp"
#include "core/text.hpp"
#include "render/csv.hpp"
#include "render/exports.hpp"
#include "render/report_charts.hpp"
#include "render/report_document.hpp"
#include "render/report_html.hpp"
#include "render/summary_text.hpp"
#include "report/load.hpp"

namespace warpgauge {
namespace {

struct ShowOptions {
  std::string report;
  std::string format = "text";
  std::string filter;
  std::string out;
};

std::string as_text(const Summary& summary) { return summary_text(summary, true); }

std::string as_markdown(const Summary& summary) {
  return document_markdown(report_document(summary), summary.cases.size() + 20);
}

std::string as_svg(const Summary& summary) {
  const std::vector<Sweep> sweeps = sweeps_of(summary);
  for (const Sweep& sweep : sweeps) {
    const std::optional<Chart> chart = bandwidth_chart(summary, sweep);
    if (!chart) continue;
    if (sweeps.size() > 1) inform(printable("Drew " + sweep.title + "; --filter picks another."));
    return standalone_svg(*chart);
  }
  throw InputError("no case has both a size and a bandwidth to draw. Use --format html.");
}

struct Format {
  const char* name;
  std::string (*render)(const Summary&);
  bool only_times = false;
};

constexpr std::array<Format, 8> formats{{{"text", as_text},
                                         {"markdown", as_markdown},
                                         {"csv", report_csv},
                                         {"html", report_html},
                                         {"svg", as_svg},
                                         {"gbench", gbench_json, true},
                                         {"gbench-summary", gbench_summary_json, true},
                                         {"bmf", bmf_json, true}}};

Report selected_cases(const ShowOptions& options) {
  const NameFilter wanted = name_filter(options.filter);
  Report report = load_report(options.report);
  std::erase_if(report.cases, [&](const CaseResult& result) { return !wanted(result.name); });
  if (report.cases.empty() && !options.filter.empty()) {
    throw InputError(printable(
        fmt::format("--filter '{}' matches no case of {}", options.filter, options.report)));
  }
  return report;
}

ExitCode show(const ShowOptions& options) {
  require_input_kept(options.out, options.report);
  const Report report = selected_cases(options);
  const Summary summary = summarize(report);
  const Format& format = *std::ranges::find(formats, options.format, &Format::name);
  const auto untimed = static_cast<std::uint64_t>(
      std::ranges::count_if(summary.cases, [](const CaseView& view) { return !view.figures; }));
  if (format.only_times && untimed > 0) {
    warn(fmt::format("left out {} without a time.", count_of(untimed, "case")));
  }
  write_result(options.out, format.render(summary));
  return ExitCode::fine;
}

Command describe() {
  auto options = std::make_shared<ShowOptions>();
  std::vector<std::string> names;
  names.reserve(formats.size());
  for (const Format& format : formats) names.emplace_back(format.name);
  return {
      "show",
      "Print a report, draw it, or export it for another tool",
      {"warpgauge show report.json --format html --out report.html",
       "warpgauge show report.json --filter '^dot/.*/f32/'",
       "warpgauge show report.json --format gbench --out gbench.json"},
      {
          {"REPORT", "", "From warpgauge, Google Benchmark or NVBench", &options->report, {}, true},
          {"--format", "FORMAT", "svg is one bandwidth chart", &options->format, names},
          {"--filter", "REGEX", "Only the cases whose names match", &options->filter},
          out_option(&options->out),
      },
      [options] { return show(*options); },
  };
}

const CommandRegistrar registrar(50, describe);

}  // namespace
}  // namespace warpgauge
