#include "health/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "report/figures.hpp"

namespace warpgauge {
namespace {

HealthCheck check_build(const Software& software) {
  const std::string& type = software.build_type;
  if (type == "Release" || type == "RelWithDebInfo" || type == "MinSizeRel") {
    return {"build", Health::ok, type + "."};
  }
  return {"build", Health::warning,
          fmt::format("The worker is a debug build ({}), so its times mean little. Build with "
                      "-DCMAKE_BUILD_TYPE=Release.",
                      type.empty() ? "no build type" : type)};
}

HealthCheck check_code(const Report& report) {
  const Software& software = report.software;
  if (software.code != "ptx" && software.code != "mixed")
    return {"code", Health::ok, "Native, built for " + software.built_for + "."};
  if (report.options.contains("jit"))
    return {"code", Health::ok, "PTX compiled by the driver, as asked."};
  return {"code", Health::warning,
          fmt::format("The driver compiled {} kernels from PTX (built for {}). For native code, "
                      "build for compute capability {}.",
                      software.code == "ptx" ? "the" : "some", software.built_for,
                      report.device.compute_capability)};
}

HealthCheck check_mig(const DeviceDescription& device) {
  if (!device.mig)
    return {"MIG", Health::warning,
            "Unknown, as are clocks and throttling: NVML (libnvidia-ml.so.1) is not available."};
  if (!*device.mig) return {"MIG", Health::ok, "Off."};
  return {"MIG", Health::warning,
          "On: this is a slice of the GPU. Compare it only with slices of the same profile."};
}

HealthCheck check_sharing(const Report& report) {
  const std::optional<std::uint64_t> most = most_other_processes(report);
  if (!most)
    return {"other processes", Health::ok,
            report.device.mig == true ? "They cannot be counted in a slice of a GPU."
                                      : "None can be seen from here; a container may hide them."};
  if (*most == 0) return {"other processes", Health::ok, "None."};
  return {
      "other processes", Health::warning,
      fmt::format(
          "The GPU is shared with {} other {}. End what nvidia-smi lists, or use another --device.",
          *most, *most == 1 ? "process" : "processes"),
      "shared with other processes"};
}

HealthCheck check_throttling(const Report& report) {
  const std::set<std::string> reasons = throttle_reasons(report);
  const std::uint64_t cases = throttled_cases(report);
  if (reasons.empty() && cases == 0) return {"throttling", Health::ok, "None."};
  // Sound cards reach their power limit; none should overheat.
  const bool is_hot = reasons.size() > reasons.count("power cap");
  const std::string why =
      reasons.empty() ? "briefly" : join({reasons.begin(), reasons.end()}, ", ");
  return {
      "throttling", is_hot ? Health::bad : Health::warning,
      fmt::format("The clocks were held down ({}). The samples of {} are kept and flagged. Check "
                  "the cooling and the power limit.",
                  why, count_of(cases, "case")),
      "throttled (" + why + ")"};
}

HealthCheck check_gating(const Report& report) {
  const std::uint64_t cases = ungated_cases(report);
  if (cases == 0) return {"timing", Health::ok, "Host delay stays outside the samples."};
  return {"timing", Health::warning,
          fmt::format("Host delay may be in the samples of {}, which are flagged. A profiler, "
                      "CUDA_LAUNCH_BLOCKING or a kernel that synchronises does that.",
                      count_of(cases, "case")),
          "has ungated samples"};
}

}  // namespace

std::vector<HealthCheck> check_setup(const Report& report) {
  if (report.device.kind == Backend::cpu) return {check_build(report.software)};
  return {check_build(report.software), check_code(report), check_mig(report.device)};
}

std::vector<HealthCheck> check_conditions(const Report& report) {
  if (report.device.kind == Backend::cpu) return {};
  return {check_sharing(report), check_throttling(report), check_gating(report)};
}

HealthCheck check_environment(const Environment& environment) {
  constexpr auto harmful = std::to_array<std::pair<const char*, const char*>>({
      {"CUDA_LAUNCH_BLOCKING", "makes every launch wait"},
      {"CUDA_FORCE_PTX_JIT", "replaces native code"},
      {"CUDA_FORCE_JIT", "replaces native code"},
      {"CUDA_INJECTION64_PATH", "attaches a profiler or debugger"},
      {"CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", "withholds part of the GPU"},
      {"CUDA_DEVICE_WAITS_ON_EXCEPTION", "makes a fault hang"},
      {"CUDA_ENABLE_COREDUMP_ON_EXCEPTION", "slows launches and faults"},
  });
  std::vector<std::string> found;
  for (const auto& [name, effect] : harmful) {
    const char* const value = environment(name);
    if (value == nullptr || *value == '\0' || std::string_view(value) == "0") continue;
    found.push_back(fmt::format("{} {}; unset it.", name, effect));
  }
  if (found.empty()) return {"environment", Health::ok, "No variable that distorts timing."};
  return {"environment", Health::warning, join(found, " ")};
}

}  // namespace warpgauge
