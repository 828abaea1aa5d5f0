// Gives the turns of `ab` to real workers.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/console.hpp"
#include "base/text.hpp"
#include "compare/ab/ab.hpp"
#include "report/alignment.hpp"
#include "report/anonymize.hpp"
#include "run/device_lock.hpp"
#include "run/edge_cases/checks.hpp"
#include "run/interrupt.hpp"
#include "run/session.hpp"

namespace warpgauge {
namespace {

struct BudgetSpent {};

// The change under test may add the very operation or variant that the sweep names.
Selection base_cases(const Worker& worker, const RunOptions& options) {
  Sweep sweep = options.sweep;
  sweep.allow_unknown_names = true;
  return worker.select(sweep, options.device.backend);
}

std::string label_of(const Contender& side, bool anonymous) {
  const auto shown = [&](const std::string& path) {
    return anonymous ? without_folders(path) : path;
  };
  if (side.worker.empty()) return side.driver ? shown(*side.driver) : "the installed driver";
  return shown(side.worker) + (side.python ? " in " + shown(*side.python) : "") +
         (side.driver ? " on " + shown(*side.driver) : "");
}

// A build, and what it has measured.
class Build {
 public:
  Build(const Testbed& testbed, const Selection& cases, const std::function<bool()>& is_late)
      : testbed_(testbed),
        session_(testbed, testbed.blank_report(cases),
                 {.on_tick = [is_late](const std::string& /*name*/) {
                   if (is_late()) throw BudgetSpent{};
                 }}) {}

  void record(const CaseResult& result) { session_.record({.result = result}); }
  [[nodiscard]] const Report& report() const { return session_.report(); }

  bool measure(const AbTurn& turn) {
    const auto wanted = [&](std::string_view name) {
      return turn.only.empty() || std::ranges::binary_search(turn.only, name) ||
             std::ranges::binary_search(turn.only, without_run_settings(std::string(name)));
    };
    const auto count = std::ranges::count_if(report().cases, wanted, &CaseResult::name);
    inform(fmt::format("Round {}, {}: {}", turn.round + 1, turn.arm == Arm::base ? "base" : "new",
                       count_of(count, turn.only.empty() ? "case" : "suspect")));
    // On the CPU a layout can be worth some percent, and must not confirm a suspect.
    if (!turn.only.empty() && testbed_.target.backend == Backend::cpu)
      testbed_.worker.stop_forking();
    try {
      if (session_.measure_round(turn.round, wanted)) return true;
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
  Testbed testbed_;
  Session session_;
};

}  // namespace

AbResult measure_builds(const Contender& base_side, const Contender& new_side,
                        const RunOptions& options, double budget_seconds,
                        const CompareOptions& compare_options) {
  if (options.device.is_every_gpu()) {
    throw InputError("--device: ab measures one GPU. Give its index or UUID.");
  }
  if (options.rounds < least_ab_rounds) {
    throw InputError(fmt::format("--rounds: {} is too small; the least is {}.", options.rounds,
                                 least_ab_rounds));
  }
  catch_interrupts();
  std::chrono::steady_clock::time_point start;
  const auto elapsed_seconds = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const auto is_late = [&] { return elapsed_seconds() > budget_seconds; };
  const Worker ours(
      new_side.worker,
      {options.jit, driver_folder(new_side.driver, "--new-driver"), {}, new_side.python});
  const Selection cases = ours.plan(options);
  const Worker theirs(
      base_side.worker,
      {options.jit, driver_folder(base_side.driver, "--base-driver"), {}, base_side.python});
  if (ours.external().has_value() != theirs.external().has_value())
    throw InputError(
        "one side is a warpgauge worker and the other is not, so they have no case in common.");
  if (options.sanitize) find_sanitizer();
  const Target our_target = ours.targets(options).front();
  const Target their_target = theirs.targets(options).front();
  const Timer timer = choose_timer(options, {our_target, their_target});
  const Testbed testbed{ours, our_target, options, timer};
  Build next(testbed, cases, is_late);
  Build base({theirs, their_target, options, timer}, base_cases(theirs, options), is_late);
  const auto build = [&](Arm arm) -> Build& { return arm == Arm::base ? base : next; };

  const DeviceLock lock(our_target, inform);
  for (const CaseResult& failure : failures_in_checks(testbed, next.report())) next.record(failure);
  start = std::chrono::steady_clock::now();  // the wait and the edge cases cost no budget
  AbResult result =
      run_ab({.base_label = label_of(base_side, options.anonymize),
              .new_label = label_of(new_side, options.anonymize),
              .of_drivers = base_side.driver || new_side.driver,
              .rounds = options.rounds,
              .seed = options.seed,
              .budget_seconds = budget_seconds,
              .measure = [&](const AbTurn& turn) { return build(turn.arm).measure(turn); },
              .report = [&](Arm arm) -> const Report& { return build(arm).report(); },
              .elapsed_seconds = elapsed_seconds},
             compare_options);
  suggest_sanitizer(ours, options, next.report());
  result.base.wall_seconds = result.next.wall_seconds = elapsed_seconds();
  return result;
}

}  // namespace warpgauge
