// The options of a run. Flags, presets, sweep files and reports all name them as this table does.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plan/sweep.hpp"

namespace warpgauge {

// Values as typed, by flag name without the dashes. A switch that is set is "true".
using OptionTexts = std::map<std::string, std::string>;

struct DeviceChoice {
  Backend backend = Backend::cuda;
  std::optional<std::uint64_t> index;
  std::string uuid;  // or the start of one, without its prefix
  bool is_mig = false;

  [[nodiscard]] bool is_every_gpu() const {
    return backend == Backend::cuda && !index && uuid.empty();
  }
};

struct RunOptions {
  Sweep sweep;
  DeviceChoice device;
  std::uint64_t rounds = 0;
  std::uint64_t seed = 0;
  double sample_ms = 0;
  double timeout_s = 0;
  std::optional<Timer> timer;  // unless the best one that works is wanted
  bool edge_cases = false;
  bool sanitize = false;
  bool bits = false;
  bool bits_of_built_ins = true;
  bool jit = false;
  bool anonymize = false;
  OptionTexts texts;               // what all of these were read from, for the report
  std::vector<std::string> given;  // the names of those that a flag or a sweep file gave
};

struct RunOption {
  using Text = const std::string&;

  const char* name;
  const char* placeholder;  // empty for a switch
  const char* help;
  const char* otherwise;  // where neither the user nor the preset gives a value; may be null
  void (*read)(RunOptions& to, Text text, Text what);  // `what` names the source in an error
  bool in_sweep_file = true;
};

std::span<const RunOption> run_options();
std::vector<std::string> preset_names();

// A flag wins over the sweep file, and that over the preset.
struct GivenOptions {
  OptionTexts flags;
  std::optional<std::string> sweep_file;
};

// These throw InputError, naming the flag, or the file and its key.
OptionTexts given_texts(const GivenOptions& given);
RunOptions parse_run_options(const GivenOptions& given, const std::string& preset = "default");

}  // namespace warpgauge
