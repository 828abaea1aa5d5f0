// Real samples, as a GPU whose events lie on a coarse grid would have read them.
#include <gmock/gmock.h>

#include "base/json/codec.hpp"
#include "report/alignment.hpp"
#include "report/load.hpp"
#include "testing/compared.hpp"
#include "testing/recorded_noise.hpp"
#include "testing/sandbox.hpp"
#include "testing/trial_rate.hpp"

namespace warpgauge::testing {
namespace {

struct Grid {
  double step_us;
  bool any_phase;  // a launch starts anywhere within a step, or else its time is simply rounded
  bool as_nvbench;
};

std::ostream& operator<<(std::ostream& out, const Grid& grid) {
  return out << grid.step_us << (grid.any_phase ? " at any phase" : " rounded")
             << (grid.as_nvbench ? " NVBench" : " ours");
}

// What NVBench would write of one round.
Report as_nvbench(const Report& report, std::size_t round) {
  Json benchmarks;
  for (const CaseResult& result : report.cases) {
    const std::vector<double>& samples_us = result.rounds[round].samples_us;
    Json state{{"name", ""}, {"device", 0}};
    for (const auto& [tag, us] :
         {std::pair{"mean", mean(samples_us)}, {"median", median(samples_us)}}) {
      state["summaries"].push_back({{"tag", std::string("nv/cold/time/gpu/") + tag},
                                    {"data", {{{"name", "value"}, {"value", us / 1e6}}}}});
    }
    benchmarks.push_back({{"name", result.name}, {"states", {state}}});
  }
  const Json json{{"meta", {{"version", {{"json", {{"major", 1}}}}}}},
                  {"devices", {{{"id", 0}}}},
                  {"benchmarks", benchmarks}};
  return parse_report("made up", json.dump());
}

class CoarseTimerRates : public ::testing::TestWithParam<Grid> {
 protected:
  // The cold cases of under 100 us, from two runs of one build. The event timer adds about 3 us.
  CoarseTimerRates() {
    real = load_report(source_dir() / "results/repeat/first.json");
    const Report second = load_report(source_dir() / "results/repeat/second.json");
    for (std::size_t at = 0; at < real.cases.size(); ++at)
      std::ranges::copy(second.cases[at].rounds, std::back_inserter(real.cases[at].rounds));
    std::erase_if(real.cases, [](const CaseResult& each) { return each.id->size > 1U << 24U; });
    real.timer = Timer::events;
    real.conditions.clear();
  }

  // One reading in twenty is a stray, off the grid.
  [[nodiscard]] std::vector<Report> side(std::span<const std::size_t> rounds, double added_us,
                                         double factor, Random& random) const {
    const auto& [step_us, any_phase, imported] = GetParam();
    Report report = real;
    for (CaseResult& result : report.cases) {
      const std::vector<RoundSamples> all = std::exchange(result.rounds, {});
      for (const std::size_t round : rounds) {
        for (double& us : result.rounds.emplace_back(all[round]).samples_us) {
          us = (us + added_us) * factor;
          us = step_us * std::floor(us / step_us + (any_phase ? random.unit() : 0.5));
          if (random.below(20) == 0) us += 0.032 * static_cast<double>(1 + random.below(30));
        }
      }
    }
    if (!imported) return {report};
    std::vector<Report> files;
    while (files.size() < rounds.size())
      use_means(files.emplace_back(as_nvbench(report, files.size())));
    return files;
  }

  [[nodiscard]] Comparison divided(double factor, Random& random) const {
    const std::vector<std::size_t> order = shuffled_indices(10, random);
    const double added_us = 2.5 + 2 * random.unit();
    const std::vector<Report> base = side(std::span(order).first(5), added_us, 1, random);
    const std::vector<Report> next = side(std::span(order).last(5), added_us, factor, random);
    std::array<Side, 2> sides;
    for (const Report& each : base) sides[0].reports.push_back(&each);
    for (const Report& each : next) sides[1].reports.push_back(&each);
    return compare(sides[0], sides[1], {});
  }

  Report real;
};

TEST_P(CoarseTimerRates, AlarmsAreRareAndTenPercentIsNeverTheSame) {
  const auto alarm = [&](Random& random) { return divided(1, random).exit_code != ExitCode::fine; };
  const auto missed = [&](Random& random) {
    return divided(1.1, random).counts.at(Verdict::same) > 0;
  };
  const std::string name = ::testing::PrintToString(GetParam());
  EXPECT_LT(rate(name + ", alarms", trial_count(30, 1000), alarm), 0.01);
  EXPECT_EQ(rate(name + ", any case called the same", trial_count(5, 200), missed), 0);
}

INSTANTIATE_TEST_SUITE_P(Each, CoarseTimerRates,
                         ::testing::Values(Grid{1.024, true, false}, Grid{1.024, false, false},
                                           Grid{2.048, true, false}, Grid{2.048, false, false},
                                           Grid{1.024, true, true}, Grid{1.024, false, true},
                                           Grid{2.048, true, true}, Grid{2.048, false, true}));

}  // namespace
}  // namespace warpgauge::testing
