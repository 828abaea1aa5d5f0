#include "render/launch_verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace warpgauge {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

// The options of `check` that describe the launch.
std::string as_options(const Launch& launch) {
  std::string text =
      fmt::format("--block {} --grid {}", shape_name(launch.block), shape_name(launch.grid));
  const auto add = [&](std::string_view option, std::uint64_t value) {
    if (value != 0) text += fmt::format(" {} {}", option, value);
  };
  add("--registers", launch.registers);
  add("--shared-memory", launch.dynamic_shared_bytes);
  add("--static-shared-memory", launch.static_shared_bytes);
  add("--launch-bound", launch.launch_bound);
  if (launch.uses_double) text += " --double";
  if (launch.binary) {
    std::string targets = target_names(*launch.binary);
    std::erase(targets, ' ');
    text += " --built-for " + targets;
  }
  return text;
}

std::string occupancy_line(const Occupancy& occupancy) {
  std::string causes = join(occupancy.limited_by, " and ");
  std::ranges::replace(causes, '_', ' ');
  return fmt::format("Occupancy: {:.3g}%, {} per multiprocessor, limited by {}.\n",
                     100 * occupancy.fraction, count_of(occupancy.blocks_per_sm, "block"), causes);
}

Json launch_json(const Launch& launch) {
  const auto shape = [](const Dim3& dim) { return Json::array({dim.x, dim.y, dim.z}); };
  const auto if_known = [](std::uint64_t value) { return value == 0 ? Json() : Json(value); };
  Json targets;
  if (launch.binary) {
    for (const CodeTarget& target : launch.binary->targets) targets.push_back(target.text);
  }
  return {{"block", shape(launch.block)},
          {"grid", shape(launch.grid)},
          {"registers", if_known(launch.registers)},
          {"dynamic_shared_bytes", launch.dynamic_shared_bytes},
          {"static_shared_bytes", launch.static_shared_bytes},
          {"launch_bound", if_known(launch.launch_bound)},
          {"uses_double", launch.uses_double},
          {"built_for", targets}};
}

Json occupancy_json(const Occupancy& occupancy) {
  return {{"fraction", occupancy.fraction},
          {"blocks_per_sm", occupancy.blocks_per_sm},
          {"limited_by", occupancy.limited_by}};
}

}  // namespace

std::string launch_verdict_text(Capability capability, const LaunchVerdict& verdict) {
  std::string text =
      fmt::format("{} on compute capability {}.\n",
                  verdict.violations.empty() ? "Legal" : "Illegal", capability_name(capability));
  for (const Violation& violation : verdict.violations) {
    text += fmt::format("  {}\n    {}\n", violation.message, violation.remedy);
  }
  if (verdict.nearest_legal) text += "Nearest legal: " + as_options(*verdict.nearest_legal) + '\n';
  if (verdict.occupancy) text += occupancy_line(*verdict.occupancy);
  for (const std::string& note : verdict.notes) text += "Note: " + note + '\n';
  return text;
}

std::string launch_verdict_json(Capability capability, const Launch& launch,
                                const LaunchVerdict& verdict) {
  Json violations = Json::array();
  for (const auto& [rule, message, remedy] : verdict.violations) {
    violations.push_back({{"rule", rule}, {"message", message}, {"remedy", remedy}});
  }
  const Json document = {
      {"format", "warpgauge-check"},
      {"format_version", format_version},
      {"compute_capability", capability_name(capability)},
      {"legal", verdict.violations.empty()},
      {"launch", launch_json(launch)},
      {"violations", violations},
      {"notes", verdict.notes},
      {"nearest_legal", verdict.nearest_legal ? launch_json(*verdict.nearest_legal) : Json()},
      {"occupancy", verdict.occupancy ? occupancy_json(*verdict.occupancy) : Json()},
  };
  return document.dump(2) + '\n';
}

}  // namespace warpgauge
