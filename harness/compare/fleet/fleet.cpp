#include "compare/fleet/fleet.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/range/algorithm_ext/push_back.hpp>
#include <cmath>
#include <set>
#include <tuple>
#include <unordered_map>

#include "base/mapped.hpp"
#include "base/text.hpp"
#include "compare/constant_slowdown.hpp"
#include "compare/environment.hpp"
#include "compare/findings.hpp"
#include "compare/overall.hpp"
#include "compare/pairing.hpp"
#include "health/health.hpp"

namespace warpgauge {
namespace {

// One GPU while it is being judged.
struct Member {
  Side base;
  Side next;
  PairedCases paired;

  [[nodiscard]] bool on_both_sides() const {
    return !base.reports.empty() && !next.reports.empty();
  }
  [[nodiscard]] const Report& latest() const {
    return *(next.reports.empty() ? base : next).reports.back();
  }
};

// One case on one GPU.
struct Entry {
  Member* member = nullptr;
  CaseComparison* compared = nullptr;
  const Observations* times = nullptr;
  Baseline baseline;
  Change alone;  // against its own baseline
};

using Models = std::map<std::string, std::vector<Member>>;

Models group_by_model(const Side& base, const Side& next, const CompareOptions& options) {
  std::map<GpuKey, Member> members;
  for (auto& [key, own] : by_gpu(base)) members[key].base = std::move(own);
  for (auto& [key, own] : by_gpu(next)) members[key].next = std::move(own);
  Models models;
  for (auto& [key, member] : members) {
    member.paired = pair_cases(member.base, member.next, options.policy, options.filter);
    models[member.latest().device.name].push_back(std::move(member));
  }
  return models;
}

std::vector<std::vector<Entry>> entries_by_case(std::vector<Member>& members) {
  std::vector<std::vector<Entry>> cases;
  std::unordered_map<std::string_view, std::size_t> positions;
  for (Member& member : members) {
    if (!member.on_both_sides()) continue;
    for (std::size_t index = 0; index < member.paired.cases.size(); ++index) {
      CaseComparison& compared = member.paired.cases[index];
      const auto [position, fresh] = positions.try_emplace(compared.name, cases.size());
      if (fresh) cases.emplace_back();
      cases[position->second].push_back({&member, &compared, &member.paired.times[index]});
    }
  }
  return cases;
}

// The model's change in one case: each GPU's own ratio is one observation of it.
Change common_change(const std::vector<Entry>& entries, double rate) {
  const double usual_us =
      median(mapped(entries, [](const Entry& entry) { return entry.baseline.time_us; }));
  Baseline model{.time_us = usual_us,
                 .level = std::log(usual_us),
                 .weight = 0,
                 .slow_end_us = usual_us,
                 .excused_us = entries[0].baseline.excused_us};
  std::set<std::string_view> hosts;
  std::vector<double> times_us;
  for (const auto& [member, compared, times, own, alone] : entries) {
    const double weight = own.weight + 1 / static_cast<double>(times->new_us.size());
    model.noise.variance += own.noise.variance * weight / static_cast<double>(entries.size());
    model.noise.degrees_of_freedom += own.noise.degrees_of_freedom / 2;
    hosts.insert(member->latest().host);
    times_us.push_back(usual_us * *compared->new_us / own.time_us);
  }
  // GPUs of one host share their hidden noise.
  model.hidden_error = entries[0].baseline.hidden_error / std::sqrt(hosts.size());
  const double threshold = entries[0].times->threshold;
  const double middle_us = median(times_us);
  Change change = judge(model, times_us, threshold, rate);
  change.looks = {};  // where that matters, the GPUs are named for it
  if (change.verdict == Verdict::same) return change;
  // A change is the model's only if the half that moved least has moved too.
  std::ranges::sort(times_us, {}, [&](double us) { return change.ratio > 1 ? us : -us; });
  times_us.resize((times_us.size() + 1) / 2);
  if (judge(model, times_us, threshold / 2, rate).verdict != change.verdict)
    change.verdict = Verdict::undecided;
  if (change.uneven) {  // a minority of the GPUs
    change.verdict = Verdict::undecided;
    change.ratio = middle_us / usual_us;
    change.uneven = false;
  }
  return change;
}

// The GPU's change, had its baseline moved as the model did.
Change beside_model(const Entry& entry, const Change& common, double rate) {
  Baseline moved = entry.baseline;
  moved.time_us *= common.ratio;
  moved.slow_end_us *= common.ratio;
  moved.slowest_us *= common.ratio;
  moved.level += std::log(common.ratio);
  return judge(moved, entry.times->new_us, entry.times->threshold, rate);
}

// Every case of every GPU is judged as in any comparison, and so borrows noise from the other GPUs.
void judge_each_gpu(std::vector<std::vector<Entry>>& cases, const Allowance& allowance,
                    double rate) {
  std::vector<Entry*> timed;
  std::vector<Observations> times;
  for (std::vector<Entry>& entries : cases) {
    std::erase_if(entries, [](const Entry& entry) { return !has_both_sides(*entry.times); });
    for (Entry& entry : entries) {
      timed.push_back(&entry);
      times.emplace_back(*entry.times).allowance = entry.times->allowance + allowance;
    }
  }
  const std::vector<Baseline> baselines = baselines_of(times, rate);
  for (std::size_t at = 0; at < timed.size(); ++at) {
    timed[at]->baseline = baselines[at];
    timed[at]->alone = judge(baselines[at], times[at].new_us, times[at].threshold,
                             rate / static_cast<double>(times.size()));
    apply_change(*timed[at]->compared, timed[at]->alone);
  }
}

// Fills in the model's cases. A change that every GPU shares is the model's, and no GPU is named
// for it. Returns false if some GPU was spared a slowdown, so that the others are to be named.
bool judge_together(const std::vector<std::vector<Entry>>& cases,
                    std::vector<CaseComparison>& summaries, double case_rate, double gpu_rate) {
  bool shared = true;
  std::vector<CaseComparison*> followers;
  for (std::size_t at = 0; at < cases.size(); ++at) {
    if (cases[at].empty()) continue;
    const Change common = common_change(cases[at], case_rate);
    CaseComparison& summary = summaries[at] = *cases[at].front().compared;
    summary.reason = summary.cause = "";
    apply_change(summary, common);
    summary.new_us = common.base_us * common.ratio;
    for (const Entry& entry : cases[at]) {
      summary.bits_changed |= entry.compared->bits_changed;
      if (summary.lost_stability.empty()) summary.lost_stability = entry.compared->lost_stability;
      const double threshold = entry.times->threshold;
      if (common.ratio >= 1 + threshold && entry.alone.ratio < 1 + threshold / 2)
        shared &= beside_model(entry, common, gpu_rate).verdict != Verdict::faster;
      if (common.verdict != Verdict::slower && common.verdict != Verdict::faster) continue;
      const Change moved = beside_model(entry, common, gpu_rate);
      if (common.verdict == Verdict::slower) entry.compared->change->looks = moved.looks;
      if (entry.alone.verdict == common.verdict && moved.verdict != common.verdict)
        followers.push_back(entry.compared);
    }
  }
  for (CaseComparison* follower : followers) {
    if (shared || follower->verdict == Verdict::faster) follower->verdict = Verdict::undecided;
  }
  return shared;
}

void judge_own_short_cases(Member& member, const Allowance& allowance, double rate) {
  std::vector<CaseComparison*> timed;
  std::vector<Observations> times;
  for (std::size_t at = 0; at < member.paired.cases.size(); ++at) {
    if (!member.paired.cases[at].change) continue;
    timed.push_back(&member.paired.cases[at]);
    times.emplace_back(member.paired.times[at]).allowance =
        member.paired.times[at].allowance + allowance;
  }
  judge_short_cases(timed, times, rate);
}

FleetGpu conclude_gpu(Member& member, bool allow_missing) {
  const Report& report = member.latest();
  Comparison own{.allow_missing = allow_missing,
                 .cases = std::move(member.paired.cases),
                 .not_run_cases = member.paired.not_run_cases};
  require_finished(own, member.base, "base");
  require_finished(own, member.next, "new");
  draw_conclusions(own);
  FleetGpu gpu{.host = report.host,
               .uuid = report.device.uuid,
               .model = report.device.name,
               .in_base = !member.base.reports.empty(),
               .in_new = !member.next.reports.empty(),
               .verdict = own.verdict,
               .exit_code = own.exit_code,
               .findings = std::move(own.findings),
               .mean_ratio = own.mean_ratio};
  if (member.on_both_sides()) gpu.obstacles = own.obstacles;
  std::erase_if(gpu.findings, [&](const Finding& finding) {
    return !gpu.in_new || finding.verdict == Verdict::added ||
           finding.verdict == Verdict::not_comparable;
  });
  if (!gpu.in_new) {
    gpu.verdict = Verdict::missing;
    gpu.exit_code = allow_missing ? ExitCode::fine : ExitCode::no_verdict;
  } else if (!gpu.in_base && gpu.verdict != Verdict::broken) {
    gpu.verdict = Verdict::added;
    gpu.exit_code = ExitCode::fine;
  }
  return gpu;
}

// `rate` is this model's share of the false alarms; its GPUs and the model itself have half each.
void judge_model(std::vector<Member>& members, double rate, const CompareOptions& options,
                 FleetComparison& fleet) {
  Side base{fleet.base.label};
  Side next{fleet.next.label};
  std::set<std::string> names;
  for (const Member& member : members) {
    names.insert(member.paired.all_names.begin(), member.paired.all_names.end());
    if (!member.on_both_sides()) continue;
    ++fleet.paired_gpus;
    base.reports.insert(base.reports.end(), member.base.reports.begin(), member.base.reports.end());
    next.reports.insert(next.reports.end(), member.next.reports.begin(), member.next.reports.end());
  }
  Comparison model = describe_context(base, next, options);
  std::vector<std::vector<Entry>> cases = entries_by_case(members);
  const double case_rate = rate / 2 / static_cast<double>(std::max<std::size_t>(cases.size(), 1));
  const double gpu_rate = case_rate / static_cast<double>(members.size());
  model.cases =
      mapped(cases, [](const std::vector<Entry>& entries) { return *entries[0].compared; });
  judge_each_gpu(cases, model.allowance, (0.5 - short_cases_share) * rate);
  const bool shared = judge_together(cases, model.cases, case_rate, gpu_rate);
  if (std::ranges::count(model.cases, Verdict::slower, &CaseComparison::verdict) == 0) {
    for (Member& member : members)
      judge_own_short_cases(member, model.allowance,
                            short_cases_share * rate / static_cast<double>(members.size()));
  }
  for (Member& member : members) {
    fleet.gpus.push_back(conclude_gpu(member, options.allow_missing));
    const std::string& driver = member.latest().software.driver;
    if (member.on_both_sides() && driver != fleet.next.driver && !driver.empty() &&
        driver == member.base.reports.back()->software.driver)
      fleet.gpus.back().oddities = {"still on driver " + driver};
    fleet.some_are_spared |= !shared && fleet.gpus.back().verdict != Verdict::slower;
  }
  if (base.reports.empty()) return;

  boost::push_back(model.warnings, policy_warnings(options.policy, {names.begin(), names.end()}));
  model.obstacles.clear();  // an unfinished run is its GPU's
  draw_conclusions(model);
  // A slowdown of some GPUs is told as theirs.
  if (std::ranges::any_of(std::span(fleet.gpus).last(members.size()), [](const FleetGpu& gpu) {
        return gpu.verdict == Verdict::slower || gpu.obstacles.contains(Cause::looks_slower);
      })) {
    model.suspects.clear();
    model.some_gpus_are_slower = true;
  }
  fleet.models.push_back(std::move(model));
}

// Each side is also judged by itself, as `health` does. What that finds is told, and fails nothing.
void add_health(FleetComparison& fleet, const Side& base, const Side& next,
                CompareOptions options) {
  std::map<GpuKey, FleetGpu*> gpus;
  for (FleetGpu& gpu : fleet.gpus) gpus[gpu_key(gpu.host, gpu.uuid, gpu.model)] = &gpu;
  options.false_alarm_rate /= 2;
  // Then it is they that are odd, however many they are.
  const bool some_lag =
      std::ranges::any_of(fleet.gpus, [](auto& gpu) { return !gpu.oddities.empty(); });
  for (const Side* side : {&base, &next}) {
    for (const GpuHealth& health : judge_health(*side, {.judging = options}).gpus) {
      FleetGpu& gpu = *gpus.at(gpu_key(health.host, health.uuid, health.model));
      std::optional<double>& behind =
          side == &base ? gpu.base_against_peers : gpu.new_against_peers;
      if (!health.slow_cases.empty())
        behind = geometric_mean(
            mapped(health.slow_cases, [](auto& each) { return each.time_us / each.usual_us; }));
      for (const HealthCheck& check : health.checks) {
        if (check.health != Health::warning && check.health != Health::bad) continue;
        if (check.topic == "driver" && some_lag) continue;
        if (check.topic == "speed" && health.against_peers && !behind)
          behind = 1 / *health.against_peers;
        if (side == &next && check.topic != "cases" && !(check.topic == "speed" && behind))
          gpu.oddities.push_back(check.brief);
      }
      if (!health.slow_cases.empty()) gpu.cases_behind = mapped(health.slow_cases, &SlowCase::name);
    }
  }
}

void decide_overall(FleetComparison& fleet) {
  const auto consider = [&](Verdict verdict, ExitCode code) {
    if (urgency(verdict, code) <= urgency(fleet.verdict, fleet.exit_code)) return;
    fleet.verdict = verdict;
    fleet.exit_code = code;
  };
  if (!fleet.models.empty()) {
    fleet.verdict = overall_verdict(fleet.models);
    fleet.exit_code = overall_exit_code(fleet.models);
  }
  for (const FleetGpu& gpu : fleet.gpus) {
    if (gpu.exit_code != ExitCode::fine) consider(gpu.verdict, gpu.exit_code);
  }
  if (!fleet.missing_hosts.empty() && !fleet.allow_missing)
    consider(Verdict::missing, ExitCode::no_verdict);
  const auto unpaired =
      static_cast<std::uint64_t>(std::ranges::count(fleet.gpus, false, &FleetGpu::in_base));
  if (fleet.models.empty()) {
    fleet.obstacle = "no GPU has a report on both sides. Measure the same GPUs before and after";
  } else if (unpaired > fleet.paired_gpus && !fleet.allow_missing) {
    fleet.obstacle =
        fmt::format("{} of {} have no report in the base. To judge the rest, add --allow-missing",
                    unpaired, count_of(unpaired + fleet.paired_gpus, "GPU"));
    consider(Verdict::not_comparable, ExitCode::no_verdict);
  }
}

}  // namespace

bool has_several_gpus(const Side& side) {
  std::set<std::string_view> uuids;
  for (const Report* report : side.reports) uuids.insert(report->device.uuid);
  uuids.erase("");
  return uuids.size() > 1;
}

FleetComparison compare_fleet(const Side& base, const Side& next, const CompareOptions& options,
                              const std::vector<std::string>& expected_hosts) {
  FleetComparison fleet{.base = describe_side(base),
                        .next = describe_side(next),
                        .allow_missing = options.allow_missing,
                        .missing_hosts = missing_hosts(expected_hosts, base, next)};
  Models models = group_by_model(base, next, options);
  for (auto& [name, members] : models) {
    judge_model(members, options.false_alarm_rate / static_cast<double>(models.size()), options,
                fleet);
  }
  add_health(fleet, base, next, options);
  std::ranges::stable_sort(fleet.gpus, std::greater(), [](const FleetGpu& gpu) {
    return std::tuple(gpu.exit_code == ExitCode::fine ? 0 : urgency(gpu.verdict, gpu.exit_code),
                      gpu.new_against_peers, needs_a_look(gpu), gpu.mean_ratio);
  });
  decide_overall(fleet);
  return fleet;
}

}  // namespace warpgauge
