#include "cli/sweep_flags.hpp"

#include "cli/output.hpp"
#include "cli/presets.hpp"
#include "core/text.hpp"
#include "report/sweep_file.hpp"
#include "supervise/run_settings.hpp"

namespace warpgauge {

std::vector<Option> SweepFlags::options() {
  const auto text = [&](const char* name, const char* placeholder, const char* help) {
    return Option{std::string("--") + name, placeholder, help, &texts_[name]};
  };
  Option preset = text("preset", "NAME", "The values of the options that are not given");
  preset.choices = preset_names();
  return {
      preset,
      {"--sweep", "FILE", "Options from a JSON file; flags override it", &sweep_file_},
      text("ops", "LIST", "Operations: add, dot, dot3, sum, or all"),
      text("variants", "LIST", "naive, tree, cub, cublas, tuned, or all"),
      text("types", "LIST", "i32, f32, f64, f16, bf16, or all"),
      text("sizes", "LIST", "Elements: 1000003, 2^20, 1e6, 16Mi, or a doubling range 2^10..2^28"),
      text("blocks", "LIST", "Threads per block; auto is the variant's own choice"),
      text("grids", "LIST", "Blocks per launch, for tuned; or auto"),
      text("items", "LIST", "16-byte loads per thread and step, for tuned; or auto"),
      text("cache", "LIST", "cold (L2 is evicted before each sample), hot, or both"),
      text("filter", "REGEX", "Only the cases whose name matches"),
      text("device", "DEVICE", "A GPU's index or UUID, all, or cpu (default 0)"),
      text("rounds", "N", "Fresh worker processes for each case (default 5)"),
      text("seed", "N", "Of the inputs and the order (default 1)"),
      text("sample-ms", "MS", "Time to spend on one case's samples in one round"),
      text("timeout", "SECONDS", "The most that one case may take in one round (default 60)"),
      {"--jit", "", "Make the driver compile the kernels' PTX, in place of native code", &jit_},
      {"--anonymize", "", "Replace the host name and the UUID with stable stand-ins", &anonymize_},
  };
}

OptionTexts SweepFlags::given() const {
  OptionTexts options;
  if (sweep_file_) options = read_sweep_file(*sweep_file_);
  for (const auto& [name, text] : texts_) {
    if (text) options[name] = *text;
  }
  if (jit_) options["jit"] = "true";
  if (anonymize_) options["anonymize"] = "true";
  return options;
}

OptionTexts SweepFlags::resolve(const std::string& default_preset) const {
  OptionTexts options = given();
  options.try_emplace("device", "0");
  options.try_emplace("preset", default_preset);
  options.merge(preset_options(options["preset"], backend_of(options["device"])));
  if (options.contains("jit") && options["device"] == "cpu") {
    throw InputError("--jit is about GPU code, and has no meaning with --device cpu.");
  }
  // Bad usage is reported before anything else, a missing GPU included.
  try {
    parse_sweep(options);
    parse_run_settings(options);
  } catch (const InputError& error) {
    // A message starts with its flag. Presets are sound, so a value that no flag gave is the
    // file's.
    const std::string message = error.what();
    const auto flag = texts_.find(message.substr(2, message.find(':') - 2));
    if (!sweep_file_ || flag == texts_.end() || flag->second) throw;
    throw InputError(printable(*sweep_file_) + ": " + message.substr(2));
  }
  return options;
}

Option worker_option(std::string* path) {
  return {"--worker", "PATH", "A worker with your own kernels, in place of the built-in one", path};
}

std::vector<CaseId> plan_cases(const Worker& worker, const OptionTexts& options) {
  Selection selection = worker.select(parse_sweep(options), backend_of(options.at("device")));
  for (const std::string& warning : selection.warnings) warn(warning);
  if (selection.cases.empty()) {
    throw Error(ExitCode::no_verdict,
                "these options select no case. Loosen --filter, or the options named above.");
  }
  return std::move(selection.cases);
}

}  // namespace warpgauge
