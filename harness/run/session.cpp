#include "run/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>
#include <thread>

#include "base/console.hpp"
#include "base/mapped.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "report/report_fields.hpp"
#include "run/interrupt.hpp"
#include "run/processes/worker_process.hpp"

namespace warpgauge {
namespace {

using namespace std::chrono_literals;

constexpr int most_failed_starts = 3;
constexpr double start_patience_s = 60;
constexpr double timeouts_to_compile = 5;

bool lacks_round(const CaseResult& result, std::uint64_t round) {
  if (result.status == Status::not_run) return true;
  return result.status == Status::ok &&
         std::ranges::find(result.rounds, round, &RoundSamples::round) == result.rounds.end();
}

std::string launches_text(const CaseResult& result) {
  return join(mapped(result.passes,
                     [](const PassDescription& pass) {
                       return fmt::format("<<<{}, {}>>> with {} registers",
                                          pass.grid.x * pass.grid.y * pass.grid.z,
                                          pass.block.x * pass.block.y * pass.block.z,
                                          pass.registers);
                     }),
              " + ");
}

void merge(CaseResult& kept, const CaseResult& next) {
  // The worker could not time it in this round, which says nothing against the kernel.
  if (next.status == Status::not_run && kept.status == Status::ok) return;
  if (kept.status != Status::ok || next.status != Status::ok) {
    // One failure voids the case's earlier times: they may be times of wrong answers.
    kept = next;
    return;
  }
  kept.rounds.insert(kept.rounds.end(), next.rounds.begin(), next.rounds.end());
  if (launches_text(kept) != launches_text(next) && kept.note.empty()) {
    kept.note = fmt::format(
        "{} is launched differently from round to round, as when a tuner picks anew: {}, and then "
        "{}.",
        kept.name, launches_text(kept), launches_text(next));
  }
  if (!kept.accuracy || !next.accuracy) return;
  if (next.accuracy->error * kept.accuracy->bound > kept.accuracy->error * next.accuracy->bound)
    std::tie(kept.accuracy->error, kept.accuracy->bound) =
        std::tie(next.accuracy->error, next.accuracy->bound);
  kept.accuracy->deterministic &= next.accuracy->deterministic;
  bool repeats = kept.accuracy->result_hash == next.accuracy->result_hash;
  if (kept.bits && next.bits) {
    repeats &= kept.bits->hash == next.bits->hash;
    if (next.bits->launches == false) kept.bits->launches = false;
    kept.bits->processes = repeats && kept.bits->processes != false;
  }
  if (!kept.accuracy->deterministic || repeats) return;
  kept = identified(
      {.name = kept.name, .status = Status::wrong_result, .reason = broken_promise("process")});
}

}  // namespace

// Each process of a round tells what it knows.
void merge(RoundConditions& kept, const RoundConditions& next) {
  Json all = encode(kept);
  const Json news = encode(next);
  for (const auto& [key, value] : news.items()) {
    if (!value.empty()) all[key] = value;
  }
  const std::optional<std::uint64_t> others = std::max(kept.other_processes, next.other_processes);
  kept = decode<RoundConditions>(all);
  kept.other_processes = others;
}

// One worker process, working through the front of the queue.
class Session::WorkerRun {
 public:
  WorkerRun(Session& session, std::uint64_t round, std::deque<std::size_t>& queue)
      : session_(session),
        queue_(queue),
        round_(round),
        process_(session.worker_.start(request(), session.launcher_)) {
    allow(start_patience_s);
  }

  // Returns when the worker is done or must be replaced.
  void follow() {
    for (;;) {
      session_.observer_.on_tick(in_case_ ? current().name : "");
      const Clock::time_point until = std::min(deadline_, Clock::now() + 200ms);
      const WorkerEvent event = process_.next(until);
      // Waking long after the appointed time means that the job was suspended, the worker with it.
      if (const Clock::duration overslept = Clock::now() - until; overslept > 500ms)
        deadline_ += overslept + 200ms;
      if (event.kind == WorkerEvent::Kind::silent && Clock::now() < deadline_) continue;
      if (event.kind == WorkerEvent::Kind::interrupted) return;
      if (event.kind != WorkerEvent::Kind::message) return stop(event);
      if (event.message.error) return blame(Status::crashed, *event.message.error);
      if (!accept(event.message))
        return stop({.kind = WorkerEvent::Kind::garbled, .detail = "out of turn"});
    }
  }

  // What went wrong outside any case.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  [[nodiscard]] bool hung() const { return hung_; }

 private:
  [[nodiscard]] Request request() const {
    Request request{.action = Action::measure,
                    .backend = session_.target_.backend,
                    .device = session_.target_.index,
                    .seed = session_.options_.seed,
                    .round = round_,
                    .sample_ms = session_.options_.sample_ms,
                    .references = session_.references_,
                    .timer = session_.report_.timer,
                    .edge_case = session_.edge_case_,
                    .bits = session_.options_.bits,
                    .bits_of_built_ins = session_.options_.bits_of_built_ins};
    for (const std::size_t index : queue_)
      request.cases.push_back(session_.report_.cases[index].name);
    return request;
  }

  [[nodiscard]] const CaseResult& current() const { return session_.report_.cases[queue_.front()]; }

  void allow(double seconds) {
    allowed_s_ = seconds;
    deadline_ = Clock::now() +
                std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
  }

  // False for a message that the worker had no business sending now.
  bool accept(const Message& message) {
    const double timeout_s = session_.options_.timeout_s;
    if (message.begin) {
      if (in_case_ || queue_.empty() || *message.begin != current().name) return false;
      in_case_ = true;
      allow(timeout_s);
    } else if (message.computing) {
      if (!in_case_) return false;
      // A microsecond an element is far more than the CPU reference takes on one core.
      const auto size = static_cast<double>(current().id.value_or(CaseId{}).size);
      allow(*message.computing ? start_patience_s + timeout_s + size * 1e-6 : timeout_s);
    } else if (message.compiling) {
      if (!in_case_) return false;
      allow(*message.compiling ? timeouts_to_compile * timeout_s : timeout_s);
      is_compiling_ = *message.compiling;
    } else if (message.references) {
      for (const auto& [key, reference] : *message.references)
        session_.references_[key] = reference;
    } else if (message.result) {
      const CaseResult& result = *message.result;
      if (!in_case_ || result.name != current().name ||
          (result.status == Status::not_run && result.reason.empty()))
        return false;
      if (result.status == Status::not_run && session_.told_.insert(result.reason).second)
        warn(printable(result.name + ": " + result.reason));
      if (result.status == Status::ok &&
          (result.rounds.size() != 1 || result.rounds[0].round != round_))
        return false;
      finish_case(message);
    } else if (message.conditions && !in_case_) {
      session_.record(message);
      session_.observer_.on_record(message);
    } else {
      return false;
    }
    return true;
  }

  void finish_case(const Message& message) {
    session_.record(message);
    queue_.pop_front();
    in_case_ = is_compiling_ = false;
    allow(start_patience_s);
    session_.observer_.on_record(message);
  }

  void stop(const WorkerEvent& event) {
    if (event.kind == WorkerEvent::Kind::ended) {
      blame(Status::crashed, fmt::format("The worker {}.", event.detail));
    } else if (event.kind == WorkerEvent::Kind::garbled) {
      blame(
          Status::crashed,
          fmt::format("The worker sent a garbled message ({}). Something in it wrote to descriptor "
                      "{}, or damaged its memory.",
                      event.detail, message_descriptor));
    } else if (in_case_) {
      blame(Status::timeout,
            fmt::format("No result in {:g} s{}. If the kernel is only slow, raise --timeout.",
                        allowed_s_,
                        is_compiling_ ? ", from the calls that compile and tune it" : ""));
    } else {
      hung_ = true;
      problem_ = fmt::format("The worker did not answer in {:g} s.", allowed_s_);
    }
  }

  void blame(Status status, const std::string& reason) {
    if (!in_case_) {
      problem_ = reason;
      return;
    }
    finish_case(
        {.result = identified({.name = current().name, .status = status, .reason = reason})});
  }

  Session& session_;
  std::deque<std::size_t>& queue_;
  std::uint64_t round_;
  WorkerProcess process_;
  Clock::time_point deadline_;
  double allowed_s_ = 0;
  bool in_case_ = false;
  bool is_compiling_ = false;
  bool hung_ = false;
  std::string problem_;
};

Session::Session(const Testbed& testbed, Report report, SessionObserver observer)
    : worker_(testbed.worker),
      target_(testbed.target),
      report_(std::move(report)),
      options_(testbed.options),
      observer_(std::move(observer)),
      device_problem_(target_.entry.problem) {
  for (const CaseResult& result : report_.cases) index_of_.emplace(result.name, index_of_.size());
}

bool Session::measure_round(std::uint64_t round, const NameFilter& wanted) {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < report_.cases.size(); ++index) {
    if (!wanted || wanted(report_.cases[index].name)) indices.push_back(index);
  }
  Random(random_at(options_.seed, round)).shuffle(indices);
  std::erase_if(indices,
                [&](std::size_t index) { return !lacks_round(report_.cases.at(index), round); });
  if (worker_.external()) return run_external(indices, round, wanted);

  // The driver's costs have a process of their own, whose first act is to create its context.
  std::deque<std::size_t> kernels;
  std::deque<std::size_t> costs;
  for (const std::size_t index : indices) {
    const DriverCost* const cost = driver_cost_named(report_.cases[index].name);
    if (cost != nullptr && cost->task == DriverTask::context) {
      costs.push_front(index);
    } else {
      (cost != nullptr ? costs : kernels).push_back(index);
    }
  }
  return work_through(kernels, round) && work_through(costs, round);
}

bool Session::run_external(const std::vector<std::size_t>& indices, std::uint64_t round,
                           const NameFilter& wanted) {
  const bool discovers = report_.cases.empty() && report_.source == Source::nvbench;
  if (indices.empty() && !discovers) return true;
  std::vector<std::string> names =
      mapped(indices, [&](std::size_t index) { return report_.cases[index].name; });
  std::ranges::sort(names);
  Report ran;
  try {
    worker_.require_unchanged();
    ran = worker_.external()->run(names, options_.timeout_s, [&] { observer_.on_tick(""); });
  } catch (const InputError& error) {
    device_problem_ = error.what();
  }
  if (interrupt_signal() != 0 || !device_problem_.empty()) return false;
  if (report_.device.name.empty()) {
    report_.device = ran.device;
    report_.timer = ran.timer;
  }
  std::set<std::string> unheard(names.begin(), names.end());
  const auto keep = [&](const Message& message) {
    record(message);
    observer_.on_record(message);
  };
  ran.conditions.resize(1);
  ran.conditions[0].round = round;
  keep({.conditions = ran.conditions[0]});
  for (CaseResult& result : ran.cases) {
    const bool is_new =
        discovers && (is_failure(result.status) ||
                      ((!wanted || wanted(result.name)) && options_.sweep.filter(result.name)));
    if (unheard.erase(result.name) == 0 && !is_new) continue;
    for (RoundSamples& samples : result.rounds) samples.round = round;
    keep({.result = result});
  }
  // A line that the program prints beside its list is no benchmark.
  for (const std::string& name : unheard)
    keep({.result = CaseResult{.name = name,
                               .status = Status::unsupported,
                               .reason = "The program gave no result for it."}});
  return true;
}

bool Session::work_through(std::deque<std::size_t> queue, std::uint64_t round) {
  int failed_starts = 0;
  while (!queue.empty() && device_problem_.empty() && interrupt_signal() == 0) {
    if (failed_starts > 0) std::this_thread::sleep_for(300ms);  // the driver may be cleaning up
    const std::size_t before = queue.size();
    try {
      worker_.require_unchanged();
      WorkerRun worker_run(*this, round, queue);
      worker_run.follow();
      failed_starts = queue.size() < before || interrupt_signal() != 0 ? 0 : failed_starts + 1;
      if (failed_starts >= (worker_run.hung() ? 1 : most_failed_starts))
        device_problem_ = worker_run.problem();
    } catch (const InputError& error) {
      device_problem_ = error.what();  // what was measured is still good
    }
  }
  return queue.empty() && interrupt_signal() == 0;
}

bool Session::check(EdgeCase edge_case, std::vector<std::string> launcher) {
  edge_case_ = edge_case;
  launcher_ = std::move(launcher);
  return measure_round(0);
}

// The inventory knows only how warpgauge's own kernels were built.
void Session::note_code(const CaseResult& result) {
  for (const PassDescription& pass : result.passes) codes_.insert(pass.code);
  codes_.erase("");
  if (codes_.empty()) return;
  Software& software = report_.software;
  const auto compiled =
      std::ranges::count_if(codes_, [](auto& code) { return code.starts_with("compute_"); });
  software.code = compiled == 0 ? "native" : compiled == std::ssize(codes_) ? "ptx" : "mixed";
  const std::string& ours = target_.entry.software.built_for;
  const bool as_ours =
      software.code == target_.entry.software.code &&
      std::ranges::all_of(codes_, [&](auto& code) { return ours.find(code) != std::string::npos; });
  software.built_for = as_ours ? ours : join({codes_.begin(), codes_.end()}, ",");
}

void Session::record(const Message& message) {
  if (message.result && index_of_.try_emplace(message.result->name, index_of_.size()).second)
    report_.cases.emplace_back();  // NVBench's cases are not known beforehand
  if (message.result) merge(report_.cases.at(index_of_.at(message.result->name)), *message.result);
  if (message.result) note_code(*message.result);
  if (!message.conditions) return;
  const auto known =
      std::ranges::find(report_.conditions, message.conditions->round, &RoundConditions::round);
  if (known == report_.conditions.end()) return report_.conditions.push_back(*message.conditions);
  merge(*known, *message.conditions);
}

std::uint64_t Session::remaining() const {
  std::uint64_t count = 0;
  for (const CaseResult& result : report_.cases) {
    if (result.status != Status::ok && result.status != Status::not_run) continue;
    count += report_.rounds - std::min<std::uint64_t>(report_.rounds, result.rounds.size());
  }
  return count;
}

Report Session::finished_report() const {
  Report report = report_;
  report.complete = remaining() == 0;
  for (CaseResult& result : report.cases) {
    if (result.status != Status::not_run || !result.reason.empty()) continue;
    result.reason = device_problem_.empty() ? "The run was stopped first."
                                            : "The device could not be used. " + device_problem_;
  }
  return report;
}

Report measure_cases(const Testbed& testbed, const Selection& cases) {
  Session session(testbed, testbed.blank_report(cases));
  for (std::uint64_t round = 0; round < testbed.options.rounds && session.measure_round(round);)
    ++round;
  throw_if_interrupted();
  return session.finished_report();
}

ExitCode exit_code_of(const Report& report) {
  const auto any = [&](auto holds) {
    return std::ranges::any_of(report.cases, holds, &CaseResult::status);
  };
  if (any(is_failure)) return ExitCode::failure;
  const bool some_ran = any([](Status status) { return status == Status::ok; });
  return some_ran && report.complete ? ExitCode::fine : ExitCode::no_verdict;
}

}  // namespace warpgauge
