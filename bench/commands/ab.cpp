// `warpgauge ab`: measure two builds in alternation on one device, then compare them.
#include "analyze/ab.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <memory>

#include "cli/keep_inputs.hpp"
#include "cli/output.hpp"
#include "cli/sweep_flags.hpp"
#include "cli/verdict_options.hpp"
#include "core/numbers.hpp"
#include "core/text.hpp"
#include "report/anonymize.hpp"
#include "report/report_json.hpp"
#include "supervise/device_lock.hpp"
#include "supervise/interrupt.hpp"
#include "supervise/session.hpp"

namespace warpgauge {
namespace {

struct AbArguments {
  std::string base;
  std::string next;
  std::string budget = "300";
  SweepFlags sweep;
  VerdictOptions verdict;
};

struct BudgetSpent {};

// The change under test may add the very operation or variant that the sweep names.
std::vector<CaseId> base_cases(const Worker& worker, const OptionTexts& options) {
  Sweep sweep = parse_sweep(options);
  sweep.allow_unknown_names = true;
  return worker.select(sweep, backend_of(options.at("device"))).cases;
}

// A build, and what it has measured.
class Build {
 public:
  Build(const std::string& path, const OptionTexts& options, Arm arm,
        const std::function<bool()>& is_late)
      : worker_(path, options.contains("jit")),
        cases_(arm == Arm::base ? base_cases(worker_, options) : plan_cases(worker_, options)),
        target_(worker_.targets(options.at("device")).front()),
        session_(worker_, target_, blank_report(worker_, target_, options, cases_),
                 {.on_tick = [is_late](const std::string& /*name*/) {
                   if (is_late()) throw BudgetSpent{};
                 }}) {}

  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const Report& report() const { return session_.report(); }

  bool measure(const AbTurn& turn) {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < cases_.size(); ++index) {
      if (turn.only.empty() || std::ranges::binary_search(turn.only, report().cases[index].name)) {
        indices.push_back(index);
      }
    }
    inform(fmt::format("Round {}, {} build: {}", turn.round + 1,
                       turn.arm == Arm::base ? "base" : "new",
                       count_of(indices.size(), turn.only.empty() ? "case" : "suspect")));
    try {
      if (session_.measure_round(turn.round, indices)) return true;
    } catch (const BudgetSpent&) {
      return false;
    }
    throw_if_interrupted();
    // A kernel that takes the device down with it has a verdict all the same.
    if (turn.arm == Arm::next && exit_code_of(report()) == ExitCode::failure) return true;
    throw Error(report().conditions.empty() ? ExitCode::no_gpu : ExitCode::no_verdict,
                "the device cannot be used. " + session_.device_problem());
  }

 private:
  Worker worker_;
  std::vector<CaseId> cases_;
  Target target_;
  Session session_;
};

void check_worker_path(const std::filesystem::path& path, const std::string& out) {
  if (path.empty()) throw InputError("a worker's path is empty.");
  if (path.extension() == ".json") {
    throw InputError(printable(path.string()) +
                     ": ab measures two workers. To judge two reports, use `warpgauge compare`.");
  }
  if (path.filename() == "warpgauge") {
    throw InputError(printable(
        fmt::format("{0} is the command, and ab takes workers. Give {0}-worker.", path.string())));
  }
  require_input_kept(out, path);
}

ExitCode gate(const AbArguments& arguments) {
  const OptionTexts options = arguments.sweep.resolve("quick");
  require_input_kept(arguments.verdict.out, arguments.sweep.file());
  check_worker_path(arguments.base, arguments.verdict.out);
  check_worker_path(arguments.next, arguments.verdict.out);
  if (options.at("device") == "all")
    throw InputError("--device: ab measures one GPU. Give its index or UUID.");
  const std::uint64_t rounds = parse_count(options.at("rounds"), "--rounds", least_ab_rounds);
  const double budget_seconds = parse_real(arguments.budget, "--budget", 0.001, 1e7);
  const CompareOptions compare_options = read_verdict_options(arguments.verdict);

  catch_interrupts();
  std::chrono::steady_clock::time_point start;
  const auto elapsed_seconds = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const auto is_late = [&] { return elapsed_seconds() > budget_seconds; };
  Build next(arguments.next, options, Arm::next, is_late);
  Build base(arguments.base, options, Arm::base, is_late);
  const auto build = [&](Arm arm) -> Build& { return arm == Arm::base ? base : next; };

  const DeviceLock lock(next.target(), inform);
  start = std::chrono::steady_clock::now();  // waiting for the device costs no budget
  AbResult result =
      run_ab({.base_label = arguments.base,
              .new_label = arguments.next,
              .rounds = rounds,
              .seed = parse_run_settings(options).seed,
              .budget_seconds = budget_seconds,
              .measure = [&](const AbTurn& turn) { return build(turn.arm).measure(turn); },
              .report = [&](Arm arm) -> const Report& { return build(arm).report(); },
              .elapsed_seconds = elapsed_seconds},
             compare_options);

  const ExitCode code = write_verdict(arguments.verdict, {&result.comparison, 1});
  if (arguments.verdict.out_dir.empty()) return code;
  for (const auto& [file, report] :
       {std::pair{"base.json", &result.base}, {"new.json", &result.next}}) {
    report->wall_seconds = elapsed_seconds();
    if (options.contains("anonymize")) anonymize(*report);
    write_file(std::filesystem::path(arguments.verdict.out_dir) / file, report_to_json(*report));
  }
  return code;
}

Command describe() {
  const auto arguments = std::make_shared<AbArguments>();
  std::vector<Option> options{
      {"BASE", "", "The base build's worker", &arguments->base, {}, true},
      {"NEW", "", "The new build's worker", &arguments->next, {}, true},
      {"--budget", "SECONDS", "Stop measuring after this long", &arguments->budget},
  };
  for (Option& option : arguments->sweep.options()) {
    if (option.name == "--preset") option.help += " (default quick)";
    if (option.name == "--device") option.help = "A GPU's index or UUID, or cpu (default 0)";
    options.push_back(std::move(option));
  }
  add_verdict_options(options, arguments->verdict);
  return {.name = "ab",
          .summary = "Measure two builds in alternation on one GPU, then compare them",
          .examples = {"warpgauge ab base/bin/warpgauge-worker build/bin/warpgauge-worker",
                       "warpgauge ab old-worker new-worker --sweep sweep.json --policy policy.json "
                       "--out-dir verdict"},
          .options = options,
          .run = [arguments] { return gate(*arguments); }};
}

const CommandRegistrar registrar(70, describe);

}  // namespace
}  // namespace warpgauge
