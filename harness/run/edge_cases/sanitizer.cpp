// Kernels under compute-sanitizer.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/console.hpp"
#include "base/files.hpp"
#include "base/input/pattern.hpp"
#include "base/text.hpp"
#include "run/edge_cases/checks.hpp"
#include "run/processes/toolkit.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

// The sanitizer is hundreds of times slower than the GPU.
constexpr std::uint64_t largest_quick_size = 1U << 20U;

// The paragraphs of compute-sanitizer's log, each on one line.
std::vector<std::string> entries_of(const std::string& log) {
  std::vector<std::string> entries;
  std::vector<std::string> lines;
  for (const std::string& line : split(log + '\n', '\n')) {
    const std::string text(trim(line.substr(std::min(line.find_first_not_of('='), line.size()))));
    if (text.empty() && !lines.empty())
      entries.push_back(join(std::exchange(lines, {}), " ") + '.');
    const bool is_frame =
        text == "COMPUTE-SANITIZER" || text.find(" SUMMARY: ") != std::string::npos;
    if (!text.empty() && !is_frame) lines.push_back(text);
  }
  return entries;
}

struct ToolRun {
  std::vector<CaseResult> results;
  std::vector<std::string> findings;
};

ToolRun run_tool(const CheckRunner& runner, const std::string& tool,
                 const std::vector<CaseId>& cases) {
  ToolRun outcome;
  outcome.findings = sanitize(tool, [&](const std::vector<std::string>& launcher) {
    outcome.results = runner.run(EdgeCase::sanitizer, cases, launcher);
    return std::ranges::none_of(outcome.results, is_failure, &CaseResult::status);
  });
  return outcome;
}

// A log does not say which case a finding is from, so cases with one are tried again by halves.
void find_faults(const CheckRunner& runner, const std::string& tool, std::vector<CaseId> cases,
                 Faults& faults) {
  std::erase_if(cases, [&](const CaseId& id) { return faults.contains(kernel_key(id)); });
  if (cases.empty()) return;
  auto [results, findings] = run_tool(runner, tool, cases);
  if (!findings.empty() && cases.size() > 1) {
    const auto middle = cases.begin() + std::ssize(cases) / 2;
    find_faults(runner, tool, {cases.begin(), middle}, faults);
    find_faults(runner, tool, {middle, cases.end()}, faults);
    return;
  }
  for (CaseResult& result : results) {
    // Any other failure shows again when the case is measured.
    if (result.status == Status::timeout)
      warn(fmt::format("{} did not finish {}.", tool, result.name));
    if (findings.empty()) continue;
    if (result.status != Status::crashed) result.status = Status::wrong_result;
    result.reason =
        fmt::format("{}, at a size of {}: {}", tool,
                    shape_of(*result.id) ? size_text(*result.id) : std::to_string(result.id->size),
                    findings[0]);
    faults.emplace(kernel_key(*result.id), result);
  }
}

}  // namespace

fs::path find_sanitizer() {
  if (const auto program = find_tool("compute-sanitizer")) return *program;
  throw InputError("--sanitize: compute-sanitizer is not on PATH. It comes with the CUDA toolkit.");
}

std::vector<std::string> sanitize(const std::string& tool, const SanitizedRun& run) {
  const TemporaryFolder folder;
  std::vector<std::string> launcher{find_sanitizer(), "--tool", tool, "--log-file",
                                    folder.path() / "%p"};
  for (const char* option : {"--report-api-errors", "--show-backtrace"})
    launcher.insert(launcher.end(), {option, "no"});
  // Any number of racecheck's warnings may come before an error. 0 is no limit.
  launcher.insert(launcher.end(), {"--print-limit", tool == "racecheck" ? "0" : "1"});
  // Without padding, a read past one buffer can land in the next.
  if (tool == "memcheck") launcher.insert(launcher.end(), {"--padding", "4096"});
  // A copy of memory that is only partly filled is no fault.
  if (tool == "initcheck") launcher.insert(launcher.end(), {"--check-api-memory-access", "no"});
  std::optional<bool> finished;
  std::string trouble;
  try {
    finished = run(launcher);
  } catch (const Error& error) {
    if (error.code() != ExitCode::no_verdict) throw;
    trouble = error.what();
  }
  std::vector<std::string> findings;
  bool has_summary = false;
  for (const fs::directory_entry& file : fs::directory_iterator(folder.path())) {
    const std::string log = read_file(file);
    const std::vector<std::string> entries = entries_of(log);
    has_summary |= log.find(" SUMMARY: ") != std::string::npos;
    if (entries.empty()) continue;
    // What it says of a kernel names a thread or a race. The rest is about the tool, or the
    // program's end.
    if (has_match(R"(by thread \(|[Rr]ace reported|hazard)", entries[0])) {
      findings.insert(findings.end(), entries.begin(), entries.end());
    } else if (!has_match("didn't terminate successfully|returned an error", entries[0])) {
      trouble = entries[0];
    }
  }
  if (trouble.empty() && !has_summary && finished == true) trouble = "It left no report.";
  if (!finished || (findings.empty() && !trouble.empty()))
    throw SanitizerUnusable(printable("cannot try compute-sanitizer on this machine. " + trouble));
  return findings;
}

std::vector<std::string> sanitize_case(const CheckRunner& runner, const std::string& tool,
                                       const CaseId& id) {
  return run_tool(runner, tool, {id}).findings;
}

void try_sanitizer(const CheckRunner& runner, const Kernels& kernels, Faults& faults) {
  inform(fmt::format("Running {} under compute-sanitizer.", count_of(kernels.size(), "kernel")));
  std::vector<CaseId> cases;
  for (const auto& [key, own] : kernels) {
    const std::uint64_t most =
        std::max(largest_quick_size, std::ranges::min(own, {}, &CaseId::size).size);
    for (CaseId id : own) {
      id.cache = Cache::cold;
      if (id.size <= most && std::ranges::count(cases, id) == 0) cases.push_back(id);
    }
  }
  for (const char* tool : {"memcheck", "racecheck"}) find_faults(runner, tool, cases, faults);
}

}  // namespace warpgauge
