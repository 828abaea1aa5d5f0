#include "worker/cpu/cpu_device.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include "base/text.hpp"

namespace warpgauge {
namespace {

// What follows `key` and any colon on the first line that starts with it.
std::string field_in(const std::filesystem::path& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    const std::size_t value = line.find_first_not_of(" \t:", key.size());
    return value == std::string::npos ? "" : line.substr(value);
  }
  return "";
}

std::optional<std::uint64_t> number_in(const std::filesystem::path& path,
                                       std::string_view key = "") {
  const std::string text = field_in(path, key);
  if (text.empty() || text[0] < '0' || text[0] > '9') return std::nullopt;
  return std::stoull(text);
}

}  // namespace

DeviceDescription describe_host() {
  const std::string model = field_in("/proc/cpuinfo", "model name");
  return {.kind = Backend::cpu,
          .name = model.empty() ? "CPU" : "CPU: " + std::string(trim(model)),
          .memory_bytes = number_in("/proc/meminfo", "MemTotal").value_or(0) * 1024,
          .l2_bytes = last_level_cache_bytes()};
}

std::uint64_t last_level_cache_bytes() {
  // One core's own caches: sysconf adds up those of every chiplet.
  std::uint64_t largest_kib = 0;
  for (int level = 0; level < 5; ++level) {
    const std::string size =
        "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(level) + "/size";
    largest_kib = std::max(largest_kib, number_in(size).value_or(0));
  }
  return largest_kib != 0 ? largest_kib * 1024 : 32U << 20U;
}

std::uint64_t available_memory_bytes() {
  std::uint64_t available =
      number_in("/proc/meminfo", "MemAvailable").value_or(UINT64_MAX / 1024) * 1024;
  std::filesystem::path group = field_in("/proc/self/cgroup", "0::");
  for (group = group.relative_path();; group = group.parent_path()) {
    const std::filesystem::path folder = "/sys/fs/cgroup" / group;
    if (const std::optional<std::uint64_t> limit = number_in(folder / "memory.max")) {
      const std::uint64_t used = number_in(folder / "memory.stat", "anon ").value_or(0);
      available = std::min(available, *limit - std::min(*limit, used));
    }
    if (group.empty()) return available;
  }
}

}  // namespace warpgauge
