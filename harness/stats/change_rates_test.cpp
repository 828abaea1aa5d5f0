// How often the verdict is wrong, over seeded trials. Each test prints the rates that it finds.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include <functional>

#include "stats/baseline.hpp"
#include "testing/recorded_noise.hpp"
#include "testing/trial_rate.hpp"

namespace warpgauge {
namespace {

using testing::rate;
using testing::Recording;
using testing::standard_normal;

// Five processes against five others. Each repeat of the recording is divided afresh, which gives
// noise more chances than one division would.
std::vector<Observations> divide(const Recording& recording, std::size_t count, Random& random,
                                 std::size_t rounds = 5) {
  std::vector<Observations> cases(count);
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < count; ++index) {
    const std::vector<double>& times = recording[index % recording.size()].process_us;
    if (index % recording.size() == 0) order = testing::shuffled_indices(times.size(), random);
    for (std::size_t round = 0; round < rounds; ++round) {
      cases[index].base_us.push_back(times[order[round]]);
      cases[index].new_us.push_back(times[order[rounds + round]]);
    }
  }
  return cases;
}

void slow_down(Observations& observations, double factor) {
  for (double& time_us : observations.new_us) time_us *= factor;
}

bool any_slower(const std::vector<Observations>& cases) {
  return std::ranges::count(judge_changes(cases), Verdict::slower, &Change::verdict) > 0;
}

bool finds(const Recording& recording, std::size_t index, double factor, Random& random) {
  std::vector<Observations> cases = divide(recording, recording.size(), random);
  slow_down(cases[index], factor);
  return judge_changes(cases)[index].verdict == Verdict::slower;
}

// Noise of other kinds: the logarithm of one time, given its process's own normal deviate.
struct NoiseKind {
  std::string name;
  std::function<double(Random&, double process, std::size_t index)> log_noise;
  double findable_factor = 1;
};

std::vector<NoiseKind> noise_kinds() {
  const auto student3 = [](Random& random) {
    const double scale =
        std::hypot(standard_normal(random), standard_normal(random), standard_normal(random));
    return standard_normal(random) * std::sqrt(3.0) / scale;
  };
  return {
      {"heavy tails", [=](Random& random, double, std::size_t) { return 0.01 * student3(random); },
       1.2},
      {"outlier processes",
       [](Random& random, double process, std::size_t) {
         return 0.005 * standard_normal(random) + (process > 1.9 ? 0.4 : 0);
       },
       1.1},
      {"two modes",
       [](Random& random, double, std::size_t index) {
         return 0.003 * standard_normal(random) + (index % 3 == 0 && random.unit() < 0.5 ? 0.1 : 0);
       },
       1.5},
      {"a busy CPU",
       [](Random& random, double process, std::size_t) {
         return 0.05 * process + 0.06 * std::abs(standard_normal(random));
       },
       1.6},
      {"unequal noise",
       [](Random& random, double, std::size_t index) {
         return (index % 10 == 0 ? 0.08 : 0.002) * standard_normal(random);
       },
       1.1},
  };
}

Recording simulate(const NoiseKind& kind, Random& random) {
  Recording recording(40);
  for (int process = 0; process < 10; ++process) {
    const double own = standard_normal(random);
    for (std::size_t index = 0; index < recording.size(); ++index) {
      const double log_time = 1.5 + 0.1 * static_cast<double>(index);
      recording[index].process_us.push_back(
          std::exp(log_time + kind.log_noise(random, own, index)));
    }
  }
  return recording;
}

TEST(OtherNoiseRates, AlarmsStayRareAndClearSlowdownsAreFound) {
  for (const NoiseKind& kind : noise_kinds()) {
    const auto alarm = [&](Random& random) {
      return any_slower(divide(simulate(kind, random), 40, random));
    };
    const auto found = [&](Random& random) {
      return finds(simulate(kind, random), random.below(40), kind.findable_factor, random);
    };
    EXPECT_LE(rate(kind.name + ", alarms", 1000, alarm), 0.01);
    EXPECT_GE(rate(fmt::format("{}, {}x found", kind.name, kind.findable_factor), 200, found),
              0.85);
  }
}

TEST(OtherRoundsRates, AlarmsStayRare) {
  for (const std::size_t rounds : {1, 2, 3, 4, 8}) {
    const auto trial = [&](Random& random) {
      return any_slower(divide(testing::cub_recording(), 16, random, rounds));
    };
    EXPECT_LE(rate(fmt::format("{} a side, alarms", rounds), 1000, trial), 0.01);
  }
}

}  // namespace
}  // namespace warpgauge
