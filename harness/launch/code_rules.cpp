#include <fmt/format.h>

#include <algorithm>

#include "launch/launch_rules.hpp"

namespace warpgauge {
namespace {

Violation no_code(Capability capability, const Binary& binary) {
  const std::string built_for = binary.targets.empty() ? "nothing" : target_names(binary);
  const std::string arch = best_target(capability, binary.toolkit_version).text;
  if (binary.force_jit) {
    return {"no_code",
            fmt::format("The binary is built for {}, and has no PTX that the driver can compile "
                        "for compute capability {}.",
                        built_for, capability_name(capability)),
            fmt::format("Build with -arch={}, which includes PTX, or do not force JIT.", arch)};
  }
  const std::optional<int> last = last_toolkit(capability);
  return {"no_code",
          fmt::format("The binary is built for {}, which compute capability {} cannot run.",
                      built_for, capability_name(capability)),
          fmt::format("{}Build for {}{}.",
                      is_tegra(capability) && binary.toolkit_version < 13000
                          ? "Before CUDA 13, a Tegra part runs only its own native code. "
                          : "",
                      arch, last ? ", with CUDA " + cuda_version_name(*last) + " or older" : "")};
}

void judge_targets(Capability capability, const Binary& binary, LaunchVerdict& verdict) {
  if (binary.toolkit_version == 0 || binary.targets.empty()) return;
  const CodeTarget newest = std::ranges::max(
      binary.targets, {}, [](const CodeTarget& each) { return first_toolkit(each); });
  if (binary.toolkit_version >= first_toolkit(newest)) return;
  verdict.violations.push_back({"toolkit_too_old",
                                fmt::format("CUDA {} cannot build for {}.",
                                            cuda_version_name(binary.toolkit_version), newest.text),
                                fmt::format("Build with CUDA {} or later, or for {}.",
                                            cuda_version_name(first_toolkit(newest)),
                                            best_target(capability, binary.toolkit_version).text)});
}

void judge_toolkit(Capability capability, const Launch& launch, LaunchVerdict& verdict) {
  const std::optional<int> last = last_toolkit(capability);
  if (!last) return;
  const int toolkit = launch.binary ? launch.binary->toolkit_version : 0;
  if (toolkit > *last) {
    verdict.violations.push_back(
        {"dropped_capability",
         fmt::format("CUDA {} has dropped compute capability {}.", cuda_version_name(toolkit),
                     capability_name(capability)),
         fmt::format("Build with CUDA {} or older.", cuda_version_name(*last))});
  } else if (toolkit == 0) {
    verdict.notes.push_back(
        fmt::format("Current toolkits have dropped compute capability {}; CUDA {} is the last "
                    "that builds for it.",
                    capability_name(capability), cuda_version_name(*last)));
  }
}

// Since CUDA 11, native code runs under any driver of its major version. PTX never does.
void judge_driver(Capability capability, const Binary& binary,
                  const std::optional<CodeTarget>& target, LaunchVerdict& verdict) {
  if (binary.driver_version == 0 || binary.toolkit_version <= binary.driver_version) return;
  const std::string toolkit = cuda_version_name(binary.toolkit_version);
  const std::string driver = cuda_version_name(binary.driver_version);
  const int toolkit_major = binary.toolkit_version / 1000;
  if (toolkit_major > binary.driver_version / 1000 || toolkit_major < 11) {
    verdict.violations.push_back(
        {"driver_too_old",
         fmt::format("The binary is built with CUDA {}; the driver supports CUDA {}.", toolkit,
                     driver),
         binary.driver_version < first_toolkit(capability)
             ? "Upgrade the driver."
             : fmt::format("Upgrade the driver, or build with CUDA {}.", driver)});
  }
  if (target && target->is_ptx) {
    const CodeTarget native = best_target(capability, binary.toolkit_version);
    verdict.violations.push_back(
        {"ptx_too_new",
         fmt::format("The PTX of {} comes from CUDA {}; the driver compiles PTX up to CUDA {}.",
                     target->text, toolkit, driver),
         native.is_ptx
             ? "Upgrade the driver."
             : fmt::format("Upgrade the driver, or run native code for {}.", native.text)});
  }
}

void judge_double(const DeviceLimits& limits, const Launch& launch,
                  const std::optional<CodeTarget>& target, LaunchVerdict& verdict) {
  if (!limits.has_double) {
    verdict.violations.push_back(
        {"double_precision",
         fmt::format("The kernel uses double precision; compute capability {} has none.",
                     capability_name(limits.capability)),
         "Use single precision, or a GPU of capability 1.3 or later."});
  } else if (target && target->capability < Capability{1, 3}) {
    verdict.violations.push_back(
        {"double_precision",
         fmt::format("The kernel uses double precision; code built for {} has none.", target->text),
         fmt::format("Build for {}.",
                     best_target(limits.capability, launch.binary->toolkit_version).text)});
  }
}

std::optional<CodeTarget> chosen_target(const DeviceLimits& limits, const Launch& launch) {
  return launch.binary ? runnable_target(limits.capability, *launch.binary) : std::nullopt;
}

}  // namespace

void judge_code(const DeviceLimits& limits, const Launch& launch, LaunchVerdict& verdict) {
  const std::optional<CodeTarget> target = chosen_target(limits, launch);
  if (launch.uses_double) judge_double(limits, launch, target, verdict);
  if (launch.binary) {
    if (!target) verdict.violations.push_back(no_code(limits.capability, *launch.binary));
    judge_targets(limits.capability, *launch.binary, verdict);
    judge_driver(limits.capability, *launch.binary, target, verdict);
  }
  judge_toolkit(limits.capability, launch, verdict);
  if (!target) return;

  if (target->is_ptx) {
    verdict.notes.push_back(
        fmt::format("The driver compiles the PTX of {} when the kernel is loaded.", target->text));
  }
  const std::uint64_t most = largest_grid_x(limits, launch);
  if (launch.grid.x > most && most < limits.max_grid.x) {
    verdict.violations.push_back(
        {"grid_x_of_code",
         fmt::format("Grid x is {}; code built for {} allows {}.", launch.grid.x, target->text,
                     most),
         fmt::format("Build for {}.",
                     best_target(limits.capability, launch.binary->toolkit_version).text)});
  }
}

std::uint64_t largest_grid_x(const DeviceLimits& limits, const Launch& launch) {
  const std::optional<CodeTarget> target = chosen_target(limits, launch);
  if (!target || target->capability.major >= 3) return limits.max_grid.x;
  return std::min(limits.max_grid.x, limits_of({2, 0}).max_grid.x);
}

}  // namespace warpgauge
