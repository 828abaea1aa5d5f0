#include "cli/verdict_options.hpp"

#include "base/files.hpp"
#include "base/input/numbers.hpp"
#include "base/input/timestamp.hpp"
#include "render/views/verdict/view.hpp"
#include "report/save.hpp"

namespace warpgauge {
namespace {

constexpr auto files_by_format =
    std::to_array<std::pair<Format, const char*>>({{Format::markdown, "verdict.md"},
                                                   {Format::json, "verdict.json"},
                                                   {Format::junit, "verdict.xml"},
                                                   {Format::html, "verdict.html"}});

void require_outputs(const VerdictOptions& options) {
  if (!options.output.path.empty() && options.output.path != "-")
    require_writable(options.output.path);
  if (options.out_dir.empty()) return;
  for (const auto& [format, file] : files_by_format)
    require_writable(std::filesystem::path(options.out_dir) / file);
}

}  // namespace

void add_policy_options(std::vector<Option>& options, PolicyOptions& target) {
  options.push_back({"--threshold", "PERCENT", "The smallest change that matters (default: 2)",
                     &target.threshold});
  options.push_back({"--policy", "FILE", "Thresholds by case pattern, and mutes", &target.file});
}

Policy read_policy(const PolicyOptions& options) {
  Policy policy = options.file ? load_policy(*options.file, day_of(utc_timestamp_now())) : Policy{};
  if (options.threshold) {
    std::string_view percent = *options.threshold;
    if (percent.ends_with('%')) percent.remove_suffix(1);
    policy.threshold = parse_real(percent, "--threshold", 0, most_threshold_percent) / 100;
  }
  return policy;
}

void add_verdict_options(std::vector<Option>& options, VerdictOptions& target) {
  add_policy_options(options, target.policy);
  options.push_back({"--strict", "", "Exit 4 if a case is undecided", &target.strict});
  options.push_back({"--allow-missing", "",
                     "Pass although the new side lacks some of the base's cases",
                     &target.allow_missing});
  using enum Format;
  options.push_back(target.output.format_option("How to write the verdict",
                                                {text, markdown, json, junit, html, csv}));
  options.push_back(out_option(&target.output.path));
  options.push_back({"--out-dir", "DIR",
                     "Also write verdict.md, .json, .xml (JUnit) and .html here", &target.out_dir});
}

void remove_earlier_verdict(const std::filesystem::path& path) {
  std::error_code ignored;
  if (path == "-" || is_stream(path) || !std::filesystem::is_regular_file(path, ignored)) return;
  keep_earlier_report(path);
  std::filesystem::remove(std::filesystem::canonical(path), ignored);
}

CompareOptions read_verdict_options(const VerdictOptions& options) {
  CompareOptions read{.policy = read_policy(options.policy),
                      .strict = options.strict,
                      .allow_missing = options.allow_missing};
  require_outputs(options);
  for (const auto& [format, file] : files_by_format) {
    const std::filesystem::path path = std::filesystem::path(options.out_dir) / file;
    // A report of that name may yet turn out to be an input.
    if (!options.out_dir.empty() && !holds_measurements(path)) remove_earlier_verdict(path);
  }
  return read;
}

ExitCode write_verdict(const VerdictOptions& options, const Outcome& outcome) {
  require_outputs(options);  // all the inputs are known now
  write_output(options.output.path, render_verdict(outcome, options.output.format()));
  for (const auto& [format, file] : files_by_format) {
    if (options.out_dir.empty()) break;
    write_output(std::filesystem::path(options.out_dir) / file, render_verdict(outcome, format));
  }
  return exit_code_of(outcome);
}

}  // namespace warpgauge
