#include "cli/verdict_options.hpp"

#include <filesystem>
#include <functional>

#include "analyze/findings.hpp"
#include "cli/keep_inputs.hpp"
#include "cli/output.hpp"
#include "core/files.hpp"
#include "render/compare_document.hpp"
#include "render/compare_html.hpp"
#include "render/compare_json.hpp"
#include "render/fleet_document.hpp"
#include "render/fleet_html.hpp"
#include "render/html.hpp"
#include "render/junit.hpp"

namespace warpgauge {
namespace {

constexpr auto files_by_format =
    std::to_array<std::pair<const char*, const char*>>({{"markdown", "verdict.md"},
                                                        {"json", "verdict.json"},
                                                        {"junit", "verdict.xml"},
                                                        {"html", "verdict.html"}});

void write_formats(const VerdictOptions& options,
                   const std::function<std::string(std::string_view format)>& render) {
  write_result(options.out, render(options.format));
  if (options.out_dir.empty()) return;
  for (const auto& [format, file] : files_by_format) {
    write_file(std::filesystem::path(options.out_dir) / file, render(format));
  }
}

std::string laid_out(const Document& document, std::string_view format) {
  if (format == "html") return document_html(document);
  return format == "markdown" ? document_markdown(document) : document_text(document);
}

}  // namespace

void add_verdict_options(std::vector<Option>& options, VerdictOptions& target) {
  add_policy_options(options, target.policy);
  options.push_back({"--strict", "", "Exit 4 if a case is undecided", &target.strict});
  options.push_back({"--allow-missing", "",
                     "Pass although the new side lacks some of the base's cases",
                     &target.allow_missing});
  options.push_back({"--format",
                     "FORMAT",
                     "How to write the verdict",
                     &target.format,
                     {"text", "markdown", "json", "junit", "html"}});
  options.push_back(out_option(&target.out));
  options.push_back({"--out-dir", "DIR",
                     "Also write verdict.md, .json, .xml (JUnit) and .html here", &target.out_dir});
}

CompareOptions read_verdict_options(const VerdictOptions& options) {
  CompareOptions read{.policy = read_policy(options.policy),
                      .strict = options.strict,
                      .allow_missing = options.allow_missing};
  require_input_kept(options.out, options.policy.file.value_or(""));
  if (!options.out.empty() && options.out != "-") require_writable(options.out);
  if (!options.out_dir.empty()) {
    require_writable(std::filesystem::path(options.out_dir) / files_by_format.front().second);
  }
  return read;
}

ExitCode write_verdict(const VerdictOptions& options, std::span<const Comparison> comparisons) {
  write_formats(options, [&](std::string_view format) {
    if (format == "json") return compare_json(comparisons);
    if (format == "junit") return compare_junit(comparisons);
    if (comparisons.size() > 1) return laid_out(several_document(comparisons), format);
    if (format == "html") return compare_html(comparisons.front());
    return laid_out(compare_document(comparisons.front()), format);
  });
  return overall_exit_code(comparisons);
}

ExitCode write_verdict(const VerdictOptions& options, const FleetComparison& fleet) {
  write_formats(options, [&](std::string_view format) {
    if (format == "json") return fleet_json(fleet);
    if (format == "junit") return fleet_junit(fleet);
    if (format == "html") return fleet_html(fleet);
    return laid_out(fleet_document(fleet), format);
  });
  return fleet.exit_code;
}

}  // namespace warpgauge
