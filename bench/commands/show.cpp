// `warpgauge show`: one report in any format, or several side by side.
#include <fmt/format.h>

#include <memory>

#include <algorithm>
#include "base/input/name_filter.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "render/views/report/view.hpp"
#include "report/load.hpp"
#include "report/save.hpp"

namespace warpgauge {
namespace {

struct ShowOptions {
  std::vector<std::string> reports;
  std::string filter;
  std::optional<std::string> baseline;
  std::string chart = "bandwidth";
  bool errors = false;
  Output output;
};

std::string errors_view(const std::vector<Summary>& summaries, Format format) {
  if (summaries.size() > 1 || !is_laid_out(format))
    throw InputError(
        "--errors shows one report, as text, markdown or html. Without it, --format csv has the "
        "errors of any number of reports.");
  return render_errors(summaries.front(), format);
}

ExitCode show(const ShowOptions& options) {
  const NameFilter wanted = name_filter(options.filter);
  const std::vector<LoadedReport> wholes = load_reports(options.reports);
  std::vector<Report> selections = mapped(wholes, &LoadedReport::report);
  std::vector<Summary> summaries;
  for (Report& selection : selections) {
    std::erase_if(selection.cases, [&](const CaseResult& result) { return !wanted(result.name); });
    summaries.push_back(summarize(selection, &wholes[summaries.size()].report, options.baseline));
  }
  if (!options.filter.empty() &&
      std::ranges::all_of(selections, [](const Report& each) { return each.cases.empty(); })) {
    throw InputError(printable(fmt::format("--filter '{}' matches no case of {}", options.filter,
                                           join(options.reports, ", "))));
  }
  const auto files = mapped(wholes, [](const LoadedReport& each) { return each.path.string(); });
  Side gpus;  // whole, since a filter must not hide a failure from the verdict
  for (const auto& [path, report] : wholes) {
    if (report.source == Source::warpgauge && report.device.kind == Backend::cuda)
      gpus.reports.push_back(&report);
  }
  FleetHealth health;
  if (!gpus.reports.empty() &&
      (wholes.size() > 1 || std::filesystem::is_directory(options.reports.front())))
    health = judge_health(gpus, {installed_references()});
  write_output(options.output.path,
               options.errors ? errors_view(summaries, options.output.format())
                              : render_reports(summaries, files, health, options.output.format(),
                                               from_name<Plotted>(options.chart).value()));
  return ExitCode::fine;
}

Command describe_show() {
  using enum Format;
  auto options = std::make_shared<ShowOptions>();
  return {
      "show",
      "Print reports, draw them, or export one for another tool",
      {"warpgauge show report.json --out report.html",
       "warpgauge show report.json --filter '^dot/.*/f32/' --baseline tree",
       "warpgauge show old.json new.json --chart time --out time.svg",
       "warpgauge show report.json --format gbench --out gbench.json"},
      {
          {"REPORT",
           "",
           "From warpgauge, Google Benchmark or NVBench; several, or a directory, are set side by "
           "side",
           &options->reports,
           {},
           true},
          options->output.format_option(
              "svg is one chart", {text, markdown, csv, html, svg, gbench, gbench_summary, bmf}),
          {"--chart", "FIGURE", "What an SVG plots against size", &options->chart,
           all_names<Plotted>()},
          {"--baseline", "VARIANT",
           "Give speed-ups over this variant, with intervals, in place of CUB", &options->baseline},
          {"--errors", "", "Set each variant's error beside its speed", &options->errors},
          {"--filter", "REGEX", "Only the cases whose names match", &options->filter},
          out_option(&options->output.path),
      },
      [options] { return show(*options); },
  };
}

const CommandRegistrar show_registrar(50, describe_show);

}  // namespace
}  // namespace warpgauge
