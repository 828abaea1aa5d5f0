#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/mapped.hpp"
#include "base/text.hpp"
#include "render/formats/units.hpp"
#include "render/views/report/view.hpp"

namespace warpgauge {
namespace {

std::string headline_of(const Report& report) {
  const bool imported = report.source != Source::warpgauge;
  if (report.device.name.empty()) return fmt::format("Results from {}", name_of(report.source));
  std::string headline = report.device.name;
  if (!report.software.driver.empty()) headline += ", driver " + report.software.driver;
  if (!report.software.runtime.empty()) headline += ", CUDA " + report.software.runtime;
  if (report.software.code == "ptx") headline += ", PTX compiled by the driver";
  return imported ? fmt::format("{}, read from {}", headline, name_of(report.source)) : headline;
}

std::string timer_name(Timer timer) {
  return timer == Timer::events ? "event timer" : fmt::format("{} timer", name_of(timer));
}

std::vector<std::string> costs_line(const Summary& summary) {
  std::vector<std::string> costs;
  const auto& [launch_us, empty_us, copy, grid] = summary.run;
  if (summary.report->timer != Timer::host) costs.push_back(timer_name(summary.report->timer));
  if (const auto& peak = summary.report->device.peak_gb_per_s)
    costs.push_back(fmt::format("peak {:.0f} GB/s", *peak));
  if (copy) costs.push_back(fmt::format("copy {:.0f} GB/s", *copy));
  if (empty_us) costs.push_back("empty kernel " + format_time(*empty_us));
  if (launch_us) costs.push_back("host launch " + format_time(*launch_us));
  return costs.empty() ? costs : std::vector{join(costs, ", ")};
}

std::string tally(const Summary& summary) {
  const Report& report = *summary.report;
  std::vector<std::string> counts;
  for (const auto& [status, count] : summary.counts)
    counts.push_back(fmt::format("{} {}", count, name_of(status)));
  const std::uint64_t throttled = throttled_cases(*summary.report);
  return fmt::format(
      "{}: {}{}. {}{}.{}", count_of(report.cases.size(), "case"), join(counts, ", "),
      throttled > 0 ? fmt::format(" ({} throttled)", throttled) : "",
      count_of(report.rounds, "round"),
      report.wall_seconds > 0 ? fmt::format(" in {:.1f} s", report.wall_seconds) : "",
      report.complete ? "" : " The run did not finish.");
}

// Failures first, and cases with one reason together. The first of them stands for the rest, except
// in the whole text, and for failures and other tools' names wherever there is room.
Section untimed_section(const Summary& summary, Format format, bool brief) {
  constexpr std::size_t reasons_on_a_screen = 6;
  std::vector<std::vector<const CaseResult*>> groups;
  std::map<std::pair<Status, std::string>, std::size_t> places;
  for (const CaseResult& result : summary.report->cases) {
    if (result.status == Status::ok) continue;
    const auto [place, is_new] = places.try_emplace({result.status, result.reason}, groups.size());
    (is_new ? groups.emplace_back() : groups[place->second]).push_back(&result);
  }
  std::ranges::stable_partition(groups,
                                [](const auto& group) { return is_failure(group[0]->status); });

  Section section{
      "Cases without a time", "", {.columns = {{"case"}, {"status"}, {"reason"}}, .listed = true}};
  if (brief && groups.size() > reasons_on_a_screen) {
    section.note = fmt::format("`warpgauge show` prints {}.",
                               count_of(groups.size() - reasons_on_a_screen, "more reason"));
    groups.resize(reasons_on_a_screen);
  }
  for (std::vector<const CaseResult*>& group : groups) {
    std::string status(name_of(group[0]->status));
    const bool each =
        !brief && (format == Format::text || is_failure(group[0]->status) || !group[0]->id);
    if (!each && group.size() > 1) status += fmt::format(", and {} more like it", group.size() - 1);
    for (const CaseResult* result : std::span(group).first(each ? group.size() : 1)) {
      section.table.rows.push_back({result->name, status, result->reason});
    }
  }
  return section;
}

Section errors_section(const Summary& summary) {
  Section section{"Error beside speed",
                  "The absolute error on the random input that comes nearest to its bound. Where "
                  "the bound is 0, the "
                  "result had to be the correctly rounded one.",
                  {{{"kernel"},
                    {"type"},
                    {"cache"},
                    {"size", Align::right},
                    {"median", Align::right},
                    {"GB/s", Align::right},
                    {"error", Align::right},
                    {"bound", Align::right}}}};
  for (const SummaryRow& row : summary.rows) {
    for (const std::string& variant : summary.variants) {
      const auto best = row.best.find(variant);
      if (best == row.best.end()) continue;
      const auto& [result, figures] = best->second;
      if (!figures || !result->accuracy) continue;
      section.table.rows.push_back(
          {row.op + "/" + variant, std::string(name_of(row.type)), std::string(name_of(row.cache)),
           row.size_text, format_time(figures->median_us), format_figure(figures->gb_per_s),
           fmt::format("{:.2g}", result->accuracy->error),
           fmt::format("{:.2g}", result->accuracy->bound)});
    }
  }
  return section;
}

Section ties_section(const Summary& summary) {
  Section section{
      "Blocks that tie",
      "Tied: within 2% of the fastest, give or take noise. The pick is auto, or else nearest 256.",
      {{{"kernel"},
        {"type"},
        {"cache"},
        {"size", Align::right},
        {"pick", Align::right},
        {"tied blocks"}}}};
  // Sizes in a row with the same ties share a line.
  std::map<std::vector<std::string>, std::size_t> open;
  for (const SummaryRow& row : summary.rows) {
    for (const auto& [variant, shapes] : row.ties) {
      std::vector<std::string> blocks =
          mapped(shapes, [](const CaseView& view) { return block_name(view.result->id->block); });
      blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
      const std::vector<std::string> kernel{row.op + "/" + variant, std::string(name_of(row.type)),
                                            std::string(name_of(row.cache))};
      const auto last = open.extract(kernel);
      if (blocks.size() < 2) continue;
      std::vector<std::vector<std::string>>& lines = section.table.rows;
      const bool continues = last && !shape_of(*shapes[0].result->id) &&
                             lines[last.mapped()].back() == join(blocks, " ");
      if (!continues)
        lines.push_back({kernel[0], kernel[1], kernel[2], "",
                         block_name(row.best.at(variant).result->id->block), join(blocks, " ")});
      std::string& sizes = lines[open[kernel] = continues ? last.mapped() : lines.size() - 1][3];
      sizes = (continues ? sizes.substr(0, sizes.find('.')) + ".." : "") + row.size_text;
    }
  }
  return section;
}

// The cases that ran but have no place in the tables of variants, as imported ones do.
Section times_section(const Summary& summary) {
  Section section{"Times", "", {{{"case"}, {"median", Align::right}, {"GB/s", Align::right}}}};
  for (const auto& [result, figures] : summary.cases) {
    if (result->status != Status::ok || (figures && result->id && result->bytes_moved)) continue;
    section.table.rows.push_back(
        {result->name, figures ? format_time(figures->median_us) : "not a real time",
         figures && figures->gb_per_s ? fmt::format("{:.1f}", *figures->gb_per_s) : ""});
  }
  return section;
}

Section host_section(const Summary& summary) {
  std::map<std::string, std::vector<double>> kernels;
  for (const auto& [result, figures] : summary.cases) {
    if (figures && figures->host_us && result->id)
      kernels[result->id->op + "/" + result->id->variant].push_back(*figures->host_us);
  }
  Section section{"The host's time to queue one call",
                  "",
                  {{{"host time"}, {"median", Align::right}, {"most", Align::right}}}};
  for (const auto& [kernel, times_us] : kernels) {
    section.table.rows.push_back(
        {kernel, format_time(median(times_us)), format_time(std::ranges::max(times_us))});
  }
  return section;
}

Section context_section(const Summary& summary) {
  const Report& report = *summary.report;
  const auto time = [](std::optional<double> us) { return us ? format_time(*us) : ""; };
  const auto rate = [](std::optional<double> gb) { return gb ? format_figure(gb) + " GB/s" : ""; };
  Section section{"Measured on", "", {{{"what"}, {"value"}}}};
  section.table.rows = {
      {"date", report.started_at},
      {"host", report.host},
      {"device", report.device.name},
      {"compute capability", report.device.compute_capability},
      {"peak bandwidth", rate(report.device.peak_gb_per_s)},
      {"copy bandwidth", rate(summary.run.copy_gb_per_s)},
      {"empty kernel", time(summary.run.empty_kernel_us)},
      {"host launch cost", time(summary.run.launch_cost_us)},
      {"timer", std::string(name_of(report.timer))},
      {"driver", report.software.driver},
      {"kernel module", report.software.kernel_module},
      {"nvcc", report.software.nvcc},
      {"CUB", report.software.cub},
      {"code", report.software.code},
      {"commit", report.software.commit},
  };
  for (const auto& [name, version] : report.software.python)
    section.table.rows.push_back({name, version});
  std::erase_if(section.table.rows, [](const auto& row) { return row.back().empty(); });
  return section;
}

Document report_document(const Summary& summary, Format format, bool brief = false) {
  const Report& report = *summary.report;
  Document document{headline_of(report), {tally(summary)}, report_warnings(summary, format, brief)};
  document.most_rows = summary.cases.size() + 20;
  std::vector<Section> sections;
  if (format == Format::html) sections = report_pictures(summary);
  if (format != Format::html || summary.baseline)
    std::ranges::move(best_variant_tables(summary, format, brief), std::back_inserter(sections));
  if (format != Format::html) sections.push_back(times_section(summary));
  if (!brief) sections.push_back(ties_section(summary));
  if (format != Format::html && (!brief || !report.software.python.empty()))
    sections.push_back(host_section(summary));
  if (report.options.contains("bits")) sections.push_back(stability_section(report));
  // A page is read from the top, and a terminal from the bottom.
  const bool leads = format == Format::markdown ||
                     (format == Format::html &&
                      std::ranges::any_of(report.cases, is_failure, &CaseResult::status));
  sections.insert(leads ? sections.begin() : sections.end(),
                  untimed_section(summary, format, brief));
  for (Section& section : sections) document.add(std::move(section));

  if (format == Format::text) {
    document.compact = true;
    document.closing = std::exchange(document.summary, costs_line(summary)).front();
    return document;
  }
  if (report.source != Source::warpgauge) {
    document.summary.push_back(fmt::format(
        "Imported from {}: warpgauge has not checked these results.", name_of(report.source)));
  } else if (report.device.kind == Backend::cpu) {
    document.summary.emplace_back("These are the CPU's times. No GPU was measured.");
  }
  if (format == Format::html) document.add(every_case(summary));
  document.add(context_section(summary));
  return document;
}

}  // namespace

// A terminal's tally has the first three, and `run` follows its text with the checks of the
// conditions.
std::vector<std::string> report_warnings(const Summary& summary, Format format, bool brief) {
  const auto failed = std::ranges::count_if(summary.report->cases, is_failure, &CaseResult::status);
  const std::uint64_t throttled = throttled_cases(*summary.report);
  std::vector<std::string> warnings;
  if (failed > 0) warnings.push_back(count_of(failed, "case") + " failed.");
  if (!summary.report->complete) warnings.emplace_back("The run ended before its last round.");
  if (throttled > 0) {
    warnings.push_back(fmt::format("The GPU throttled during {}.", count_of(throttled, "case")));
  }
  if (format == Format::text) warnings.clear();
  if (!brief && most_other_processes(*summary.report) > 0U)
    warnings.emplace_back("The GPU was shared with other processes.");
  if (const std::uint64_t ungated = ungated_cases(*summary.report); !brief && ungated > 0)
    warnings.push_back(fmt::format("The samples of {} are ungated, and may include host delay.",
                                   count_of(ungated, "case")));
  for (const auto& [flag, what] :
       {std::pair{&CaseFigures::beyond_peak,
                  "Faster than the memory's peak allows, and so no real time"},
        {&CaseFigures::on_stream, "Traced on the stream, since a graph cannot hold them"}}) {
    std::vector<std::string> names;
    for (const auto& [result, figures] : summary.cases) {
      if (figures && *figures.*flag) names.push_back(result->name);
    }
    if (!names.empty()) warnings.push_back(fmt::format("{}: {}.", what, join_some(names, 2)));
  }
  std::set<std::string> notes;
  for (const auto& [result, figures] : summary.cases) {
    if (figures && !result->note.empty() && notes.insert(result->note).second)
      warnings.push_back(result->note);
  }
  return warnings;
}

std::string render_report(const Summary& summary, Format format, Plotted plotted) {
  if (format == Format::csv) return report_csv({&summary, 1});
  if (format == Format::svg) return report_svg(summary, plotted);
  return is_laid_out(format) ? lay_out(report_document(summary, format), format)
                             : exported(summary, format);
}

std::string render_errors(const Summary& summary, Format format) {
  Document document{
      headline_of(*summary.report), {tally(summary)}, report_warnings(summary, format)};
  document.most_rows = summary.cases.size();
  document.add(errors_section(summary));
  if (document.sections.empty())
    document.summary.emplace_back("No case has both a time and a recorded error.");
  return lay_out(document, format);
}

std::string brief_report_text(const Summary& summary) {
  return lay_out(report_document(summary, Format::text, true), Format::text);
}

}  // namespace warpgauge
