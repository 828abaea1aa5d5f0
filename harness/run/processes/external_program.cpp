#include "run/processes/external_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "report/import/import.hpp"
#include "report/load.hpp"
#include "run/interrupt.hpp"

namespace warpgauge {
namespace {

constexpr double patience_s = 20;

struct Died {
  Status status;
  std::string reason;
};

Invocation with(Invocation invocation, std::vector<std::string> arguments) {
  invocation.arguments = std::move(arguments);
  return invocation;
}

// How it ended, and its last words.
Died death_of(const ProgramRun& run, double allowed_s, const std::string& more) {
  if (run.ending.kind != WorkerEvent::Kind::ended)
    return {Status::timeout,
            fmt::format("No result in {:g} s. If the benchmark is only slow, raise --timeout.",
                        allowed_s)};
  const std::string last(trim(split(trim(run.output), '\n').back().substr(0, 200)));
  return {Status::crashed, fmt::format("The program {}{}.{}", run.ending.detail, more,
                                       last.empty() ? "" : " Its last line: " + last)};
}

}  // namespace

std::optional<ExternalProgram> ExternalProgram::recognise(const std::filesystem::path& path,
                                                          Variables variables) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    const std::size_t sign = variable.find('=');
    if (variable.starts_with("BENCHMARK_"))
      variables[variable.substr(0, sign)] = variable.substr(sign + 1);
  }
  const Invocation invocation{path, {}, variables};
  const std::string help = run_program(with(invocation, {"--help"}), patience_s).output;
  const auto says = [&](const char* text) { return help.find(text) != std::string::npos; };
  if (says("This is a warpgauge worker")) return std::nullopt;
  if (says("--benchmark_list_tests")) return ExternalProgram(invocation, Source::google_benchmark);
  if (says("--axis") && says("--json")) return ExternalProgram(invocation, Source::nvbench);
  return std::nullopt;
}

ExternalProgram::ExternalProgram(Invocation invocation, Source source)
    : invocation_(std::move(invocation)), source_(source) {
  if (source != Source::google_benchmark) return;
  const ProgramRun run = run_program(
      with(invocation_, {"--benchmark_list_tests=true", "--benchmark_format=console"}), patience_s);
  throw_if_interrupted();
  if (!run.ending.succeeded) {
    throw InputError(
        printable(fmt::format("{} does not list its benchmarks. {}", invocation_.program.string(),
                              death_of(run, patience_s, "").reason)));
  }
  listed_ = split(run.standard_output, '\n');
  std::erase(listed_, "");
  const auto unnamed = mapped(listed_, [](const std::string& name) { return CaseResult{name}; });
  names_ = mapped(importing::report_of(source, unnamed).cases, &CaseResult::name);
}

void ExternalProgram::review(const RunOptions& options) const {
  const std::string what =
      fmt::format("{} is {} program", printable(invocation_.program.string()),
                  source_ == Source::nvbench ? "an NVBench" : "a Google Benchmark");
  if (options.edge_cases || options.sanitize)
    throw InputError(what + ", so --edge-cases and --sanitize cannot be applied. Leave them out.");
  warn(what + ": its results are not validated.");
  const std::set<std::string> heeded{"preset", "filter", "rounds",   "timeout",
                                     "seed",   "jit",    "anonymize"};
  std::vector<std::string> idle;
  for (const std::string& name : options.given) {
    if (!heeded.contains(name) && (name != "device" || options.device.backend != Backend::cpu))
      idle.push_back("--" + name);
  }
  if (!idle.empty())
    warn(join(idle, ", ") +
         " cannot reach such a program. --filter chooses its cases, and CUDA_VISIBLE_DEVICES its "
         "GPU.");
}

// Empty for all of them, and where it would be too long for an argument.
std::string ExternalProgram::filter_for(const std::vector<std::string>& wanted) const {
  const std::set<std::string> chosen(wanted.begin(), wanted.end());
  std::string pattern;
  for (std::size_t index = 0; index < names_.size() && chosen.size() < names_.size(); ++index) {
    if (!chosen.contains(names_[index])) continue;
    pattern += pattern.empty() ? "" : "|";
    for (const char letter : listed_[index]) {
      if (std::string_view(R"(\^$.|?*+()[{)").find(letter) != std::string_view::npos)
        pattern += '\\';
      pattern += letter;
    }
  }
  return pattern.empty() || pattern.size() > 20'000 ? "" : "^(" + pattern + ")$";
}

Report ExternalProgram::run_together(const std::vector<std::string>& wanted, double timeout_s,
                                     const std::function<void()>& on_tick) const {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "results.json";
  std::vector<std::string> arguments{"--json", file};
  std::size_t count = 100;  // of NVBench's states, before they are known
  if (source_ == Source::google_benchmark) {
    arguments = {"--benchmark_out=" + file, "--benchmark_out_format=json"};
    const std::string filter = filter_for(wanted);
    if (!filter.empty()) arguments.push_back("--benchmark_filter=" + filter);
    count = filter.empty() ? names_.size() : wanted.size();
  }
  const double allowed_s = timeout_s * static_cast<double>(count);
  const ProgramRun run = run_program(with(invocation_, arguments), allowed_s, on_tick);
  if (run.ending.kind == WorkerEvent::Kind::interrupted) return {};
  Report report;
  try {
    report = parse_report("its JSON", read_file(file));
  } catch (const InputError& error) {
    throw death_of(
        run, allowed_s,
        run.ending.succeeded ? fmt::format(", and left no report ({})", error.what()) : "");
  }
  // A failure that no case owns up to could be any of theirs.
  if (!run.ending.succeeded && std::ranges::none_of(report.cases, is_failure, &CaseResult::status))
    throw death_of(run, allowed_s, "");
  return report;
}

Report ExternalProgram::run(const std::vector<std::string>& wanted, double timeout_s,
                            const std::function<void()>& on_tick) const {
  Report whole{.source = source_, .timer = Timer::host};
  try {
    return run_together(wanted, timeout_s, on_tick);
  } catch (const Died& died) {
    if (source_ == Source::nvbench || wanted.size() == 1) {
      for (const std::string& name :
           wanted.empty() ? std::vector<std::string>{"every benchmark"} : wanted)
        whole.cases.push_back({.name = name, .status = died.status, .reason = died.reason});
      return whole;
    }
  }
  for (const std::string& name : wanted) {
    for (CaseResult& result : run({name}, timeout_s, on_tick).cases) {
      if (result.name == name) whole.cases.push_back(std::move(result));
    }
    if (interrupt_signal() != 0) return {};
  }
  return whole;
}

}  // namespace warpgauge
