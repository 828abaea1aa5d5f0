#include "cli/presets.hpp"

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace warpgauge {
namespace {

struct Preset {
  const char* name;
  const char* types;
  const char* sizes;
  const char* cpu_sizes;  // one core is some hundred times slower than a GPU
  const char* blocks;
  const char* cache;
  const char* sample_ms;
};

constexpr auto presets = std::to_array<Preset>({
    {"quick", "f32", "2^10,1000003,2^24,2^26", "2^10,2^14,250007", "256,auto", "cold", "5"},
    {"default", "i32,f32,f64", "2^10,10007,2^16,1000003,2^22,2^24,2^26", "2^10,10007,2^16,1000003",
     "32..1024,auto", "cold", "3"},
    {"full", "all", "2^10,2^12,10007,2^14,2^16,2^18,1000003,2^20,2^22,2^24,2^26,100000007,2^28",
     "2^10,10007,2^16,1000003,2^22", "32..1024,auto", "cold,hot", "5"},
});

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> known;
  known.reserve(presets.size());
  for (const Preset& preset : presets) known.emplace_back(preset.name);
  return known;
}

OptionTexts preset_options(const std::string& name, Backend backend) {
  const auto* const preset = std::ranges::find(presets, name, &Preset::name);
  if (preset == presets.end()) {
    throw InputError("--preset: there is no '" + printable(name) + "'. Choose from " +
                     join(preset_names(), ", ") + ".");
  }
  return {{"preset", name},
          {"ops", "all"},
          {"variants", "all"},
          {"types", preset->types},
          {"sizes", backend == Backend::cpu ? preset->cpu_sizes : preset->sizes},
          {"blocks", preset->blocks},
          {"grids", "auto"},
          {"items", "auto"},
          {"cache", preset->cache},
          {"filter", ""},
          {"rounds", "5"},
          {"seed", "1"},
          {"sample-ms", preset->sample_ms},
          {"timeout", "60"}};
}

}  // namespace warpgauge
