#include <fmt/format.h>

#include <set>

#include "base/text.hpp"
#include "render/formats/units.hpp"
#include "render/views/verdict/view.hpp"

namespace warpgauge {
namespace {

// "Slower: 3 GPUs, on a, b."; empty if no GPU qualifies.
std::string gpus_sentence(const FleetComparison& fleet, const char* lead,
                          bool (*qualifies)(const FleetGpu&)) {
  std::set<std::string> hosts;
  std::uint64_t count = 0;
  for (const FleetGpu& gpu : fleet.gpus) {
    if (!qualifies(gpu)) continue;
    ++count;
    hosts.insert(gpu.host.empty() ? gpu.uuid : gpu.host);
  }
  if (count == 0) return "";
  return fmt::format("{}: {}, on {}.", lead, count_of(count, "GPU"),
                     join_some({hosts.begin(), hosts.end()}, 4));
}

std::string models_sentence(const FleetComparison& fleet) {
  std::vector<std::string> slower;
  std::vector<std::string> faster;
  for (const Comparison& model : fleet.models) {
    if (model.counts.at(Verdict::slower) > model.muted_cases) slower.push_back(model_name(model));
    if (model.verdict == Verdict::faster) faster.push_back(model_name(model));
  }
  if (!slower.empty())
    return fmt::format("{} fleet is slower: {}.",
                       fleet.some_are_spared ? "Most of the" : "The whole", join_some(slower, 3));
  if (fleet.exit_code == ExitCode::no_verdict) return "";
  if (!faster.empty()) return fmt::format("The whole fleet is faster: {}.", join_some(faster, 3));
  return fleet.exit_code == ExitCode::fine ? "" : "No shift of the whole fleet was found.";
}

// Why a fleet has no verdict, to follow "No verdict: ".
std::string obstacle_of(const FleetComparison& fleet) {
  if (!fleet.obstacle.empty()) return fleet.obstacle;
  for (const FleetGpu& gpu : fleet.gpus) {
    if (!gpu.obstacles.empty())
      return fmt::format("on {} {}, {}", gpu.host, gpu.uuid, gpu.obstacles.begin()->second);
  }
  for (const Comparison& model : fleet.models) {
    if (!model.obstacles.empty()) return model.obstacles.begin()->second;
  }
  return "reports are missing. Measure those nodes again, or add --allow-missing";
}

std::string findings_line(const std::vector<Finding>& findings, Verdict verdict) {
  std::vector<std::string> kernels;
  std::uint64_t cases = 0;
  const Finding* first = nullptr;
  for (const Finding& finding : findings) {
    if (finding.verdict != verdict) continue;
    if (first == nullptr) first = &finding;
    cases += finding.cases.size();
    kernels.push_back(finding.kernel + (finding.ratio ? " " + format_change(*finding.ratio) : "") +
                      (finding.muted.empty() ? "" : " (muted)"));
  }
  if (first == nullptr) return "";
  return fmt::format("{}: {}{}", capitalized(std::string(name_of(verdict))),
                     cases_of_kernels(cases, kernels),
                     first->reason.empty() ? "" : " (" + first->reason + ")");
}

Section nodes_section(const FleetComparison& fleet) {
  Section section{
      "Nodes to look at", "", {.columns = {{"host"}, {"GPU"}, {"what"}}, .listed = true}};
  std::vector<std::vector<std::string>>& rows = section.table.rows;
  const auto add_gpus = [&](bool failing) {
    for (const FleetGpu& gpu : fleet.gpus) {
      if (!needs_a_look(gpu) || (gpu.exit_code != ExitCode::fine) != failing) continue;
      rows.push_back({gpu.host, gpu.uuid, gpu_line(gpu)});
    }
  };
  add_gpus(true);
  for (const MissingHost& missing : fleet.missing_hosts)
    rows.push_back({missing.host, "", missing_host_line(missing)});
  add_gpus(false);
  if (rows.empty()) section.note = "None.";
  return section;
}

}  // namespace

std::string model_name(const Comparison& model) {
  return model.base.device.empty() ? "unnamed device" : model.base.device;
}

std::string gpu_line(const FleetGpu& gpu) {
  std::vector<std::string> parts;
  if (!gpu.in_new) parts.emplace_back("missing from the new side");
  if (!gpu.in_base) parts.emplace_back("only on the new side");
  for (const auto& [cause, text] : gpu.obstacles) {
    if (gpu.exit_code == ExitCode::no_verdict && cause != Cause::missing) parts.push_back(text);
  }
  for (const Verdict verdict :
       {Verdict::broken, Verdict::slower, Verdict::faster, Verdict::missing}) {
    parts.push_back(findings_line(gpu.findings, verdict));
  }
  if (gpu.base_against_peers)
    parts.push_back(format_percent(*gpu.base_against_peers - 1) +
                    " slower than its peers in the base");
  if (gpu.new_against_peers)
    parts.push_back(format_percent(*gpu.new_against_peers - 1) +
                    " slower than its peers on the new side");
  if (!gpu.cases_behind.empty() && gpu.verdict != Verdict::slower)
    parts.push_back("behind them in " + join_some(gpu.cases_behind, 3));
  parts.insert(parts.end(), gpu.oddities.begin(), gpu.oddities.end());
  std::erase(parts, "");
  return parts.empty() ? "moves with its model" : join(parts, "; ");
}

std::string missing_host_line(const MissingHost& missing) {
  if (missing.in_base) return "expected, but has no report on the new side";
  return missing.in_new ? "expected, but has no report in the base"
                        : "expected, but has no report on either side";
}

std::string fleet_headline(const FleetComparison& fleet) {
  std::vector<std::string> sentences{
      gpus_sentence(fleet, "Broken",
                    [](const FleetGpu& gpu) { return gpu.verdict == Verdict::broken; }),
      gpus_sentence(fleet, "Slower",
                    [](const FleetGpu& gpu) { return gpu.verdict == Verdict::slower; }),
      models_sentence(fleet),
      gpus_sentence(fleet, "Not judged",
                    [](const FleetGpu& gpu) {
                      return gpu.exit_code == ExitCode::no_verdict &&
                             gpu.verdict != Verdict::missing;
                    }),
      gpus_sentence(fleet, "New, and not compared",
                    [](const FleetGpu& gpu) { return !gpu.in_base; }),
      gpus_sentence(fleet, "Missing",
                    [](const FleetGpu& gpu) { return gpu.verdict == Verdict::missing; }),
      gpus_sentence(fleet, "Behind their peers",
                    [](const FleetGpu& gpu) {
                      return gpu.verdict != Verdict::slower &&
                             (gpu.base_against_peers || gpu.new_against_peers);
                    }),
      gpus_sentence(fleet, "In odd conditions",
                    [](const FleetGpu& gpu) { return !gpu.oddities.empty(); })};
  if (!fleet.missing_hosts.empty()) {
    sentences.push_back(fmt::format("Reports are missing for {}.",
                                    count_of(fleet.missing_hosts.size(), "expected host")));
  }
  if (fleet.exit_code == ExitCode::fine)
    sentences.insert(
        sentences.begin(),
        {"No regression found.", ruled_out_sentence(fleet.models, "On the median GPU, no")});
  if (fleet.exit_code == ExitCode::no_verdict)
    sentences.insert(sentences.begin(), "No verdict: " + obstacle_of(fleet) + ".");
  std::erase(sentences, "");
  return join(sentences, " ");
}

Document fleet_document(const FleetComparison& fleet, Format format) {
  Document document{
      fleet_headline(fleet),
      {"Base: " + side_line(fleet.base), "New: " + side_line(fleet.next),
       fmt::format("{} of {} paired", fleet.paired_gpus, count_of(fleet.gpus.size(), "GPU"))},
      {},
      {nodes_section(fleet)}};
  document.outcome = fleet.exit_code;
  if (format == Format::html) {
    for (const Section& picture : fleet_pictures(fleet)) document.add(picture);
  }
  for (const Comparison& model : fleet.models) {
    document.summary.push_back(model_name(model) + " as a whole: " + compare_headline(model));
    append_comparison(document, model_name(model), model, /*with_means=*/true);
  }
  if (format == Format::html) document.add(every_gpu(fleet));
  return document;
}

}  // namespace warpgauge
