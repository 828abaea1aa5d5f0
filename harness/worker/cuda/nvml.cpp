// Some toolkits ship no nvml.h, so the few functions and constants in use are spelled out here.
#include "worker/cuda/nvml.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include <set>
#include <utility>

#include "common/library.hpp"

namespace warpgauge {
namespace {

constexpr int sm_clock = 1;
constexpr int memory_clock = 2;
constexpr int gpu_temperature = 0;

struct ProcessInfo {
  unsigned pid;
  unsigned long long used_memory;
  unsigned gpu_instance;
  unsigned compute_instance;
};

template <typename... Arguments>
bool call(const char* name, Arguments... arguments) {
  static const SharedLibrary library{"libnvidia-ml.so.1"};
  static auto* const start = library.find<int()>("nvmlInit_v2");
  static const bool started = start != nullptr && start() == 0;
  auto* const function = library.find<int(Arguments...)>(name);
  return started && function != nullptr && function(arguments...) == 0;
}

bool has_mig_on(void* handle) {
  unsigned mig = 0;
  unsigned pending_mig = 0;
  // A GPU that has no MIG mode refuses the call.
  return call("nvmlDeviceGetMigMode", handle, &mig, &pending_mig) && mig != 0;
}

template <typename... Arguments>
std::string text_from(const char* name, Arguments... arguments) {
  std::array<char, 96> text{};
  return call(name, arguments..., text.data(), static_cast<unsigned>(text.size())) ? text.data()
                                                                                   : "";
}

template <typename... Arguments>
std::optional<double> number_from(const char* name, Arguments... arguments) {
  unsigned value = 0;
  if (!call(name, arguments..., &value)) return std::nullopt;
  return value;
}

std::multiset<unsigned> process_ids(const char* name, void* handle) {
  std::array<ProcessInfo, 256> processes{};
  auto count = static_cast<unsigned>(processes.size());
  std::multiset<unsigned> ids;
  if (!call(name, handle, &count, processes.data())) return ids;
  for (unsigned index = 0; index < count; ++index) ids.insert(processes.at(index).pid);
  return ids;
}

}  // namespace

std::string kernel_module_version() {
  std::string version = text_from("nvmlSystemGetDriverVersion");
  if (version.empty()) std::ifstream("/sys/module/nvidia/version") >> version;
  return version;
}

Sensors::Sensors(const std::string& pci_address) {
  if (!call("nvmlDeviceGetHandleByPciBusId_v2", pci_address.c_str(), &handle_)) handle_ = nullptr;
}

void Sensors::describe(DeviceDescription& device) const {
  if (handle_ == nullptr) return;
  device.vbios = text_from("nvmlDeviceGetVbiosVersion", handle_);
  device.mig = has_mig_on(handle_);
  device.max_sm_clock_mhz = number_from("nvmlDeviceGetMaxClockInfo", handle_, sm_clock);
  device.max_memory_clock_mhz = number_from("nvmlDeviceGetMaxClockInfo", handle_, memory_clock);
  if (const auto milliwatts = number_from("nvmlDeviceGetEnforcedPowerLimit", handle_)) {
    device.power_limit_w = *milliwatts / 1000;
  }
}

void Sensors::read(RoundConditions& conditions) const {
  if (handle_ == nullptr) return;
  conditions.sm_clock_mhz = number_from("nvmlDeviceGetClockInfo", handle_, sm_clock);
  conditions.memory_clock_mhz = number_from("nvmlDeviceGetClockInfo", handle_, memory_clock);
  conditions.temperature_c = number_from("nvmlDeviceGetTemperature", handle_, gpu_temperature);
  conditions.throttle_reasons = throttle_reasons();
  // Under MIG this handle lists the processes of every slice, or none.
  if (has_mig_on(handle_)) return;
  conditions.other_processes =
      count_others(process_ids("nvmlDeviceGetComputeRunningProcesses_v3", handle_),
                   process_ids("nvmlDeviceGetGraphicsRunningProcesses_v3", handle_),
                   process_ids("nvmlDeviceGetMPSComputeRunningProcesses_v3", handle_));
}

std::optional<std::uint64_t> count_others(const ProcessIds& computing, const ProcessIds& drawing,
                                          const ProcessIds& mps_clients) {
  // A process can be in several lists, and in a container several can have one number.
  const auto apart_from = [](const ProcessIds& ids, const ProcessIds& known) {
    return std::ranges::count_if(ids, [&](unsigned id) { return !known.contains(id); });
  };
  // The clients of an MPS server work through it, so it is no process of its own.
  const std::ptrdiff_t servers = mps_clients.empty() ? 0 : 1;
  const std::ptrdiff_t workers =
      std::ssize(mps_clients) +
      std::max<std::ptrdiff_t>(apart_from(computing, mps_clients) - servers, 0);
  const std::ptrdiff_t only_drawing = apart_from(drawing, computing);
  // A container may hide every process, this one included; the count then says nothing.
  if (workers + only_drawing == 0) return std::nullopt;
  return std::max<std::ptrdiff_t>(workers, 1) - 1 + only_drawing;
}

std::optional<double> Sensors::used_bytes() const {
  std::array<unsigned long long, 3> total_free_used{};
  if (handle_ == nullptr || !call("nvmlDeviceGetMemoryInfo", handle_, total_free_used.data()))
    return std::nullopt;
  return static_cast<double>(total_free_used[2]);
}

std::optional<double> Sensors::power_w() const {
  if (handle_ == nullptr) return std::nullopt;
  const std::optional<double> milliwatts = number_from("nvmlDeviceGetPowerUsage", handle_);
  return milliwatts ? std::optional(*milliwatts / 1000) : std::nullopt;
}

std::vector<std::string> Sensors::throttle_reasons() const {
  unsigned long long mask = 0;
  if (handle_ != nullptr && !call("nvmlDeviceGetCurrentClocksEventReasons", handle_, &mask)) {
    call("nvmlDeviceGetCurrentClocksThrottleReasons", handle_,
         &mask);  // its name before driver 535
  }
  return throttle_reason_names(mask);
}

std::vector<std::string> throttle_reason_names(std::uint64_t mask) {
  constexpr std::array<std::pair<std::uint64_t, const char*>, 5> reasons{{
      {0x04, "power cap"},
      {0x08, "hardware slowdown"},
      {0x20, "thermal limit"},
      {0x40, "hardware thermal slowdown"},
      {0x80, "power brake"},
  }};
  std::vector<std::string> names;
  for (const auto& [bit, name] : reasons) {
    if ((mask & bit) != 0) names.emplace_back(name);
  }
  return names;
}

}  // namespace warpgauge
