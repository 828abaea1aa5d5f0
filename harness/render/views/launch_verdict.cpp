#include "render/views/launch_verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/json/codec.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"

namespace warpgauge {

WARPGAUGE_FIELDS(Violation, rule, message, remedy)
WARPGAUGE_FIELDS(Occupancy, fraction, blocks_per_sm, limited_by)

namespace {

constexpr int check_format_version = 1;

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
  if (launch.cluster) text += " --cluster " + shape_name(*launch.cluster);
  if (launch.cooperative) text += " --cooperative";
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
  return {{"block", shape(launch.block)},
          {"grid", shape(launch.grid)},
          {"registers", if_known(launch.registers)},
          {"dynamic_shared_bytes", launch.dynamic_shared_bytes},
          {"static_shared_bytes", launch.static_shared_bytes},
          {"launch_bound", if_known(launch.launch_bound)},
          {"uses_double", launch.uses_double},
          {"cluster", launch.cluster ? shape(*launch.cluster) : Json()},
          {"cooperative", launch.cooperative},
          {"built_for",
           launch.binary ? Json(mapped(launch.binary->targets, &CodeTarget::text)) : Json()}};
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
  const Json document = {
      {"format", "warpgauge-check"},
      {"format_version", check_format_version},
      {"compute_capability", capability_name(capability)},
      {"legal", verdict.violations.empty()},
      {"launch", launch_json(launch)},
      {"violations", encode(verdict.violations)},
      {"notes", verdict.notes},
      {"nearest_legal", verdict.nearest_legal ? launch_json(*verdict.nearest_legal) : Json()},
      {"occupancy", encode(verdict.occupancy)},
  };
  return document.dump(2) + '\n';
}

}  // namespace warpgauge
