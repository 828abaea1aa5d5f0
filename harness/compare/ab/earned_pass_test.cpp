// Exit 0 is earned, and an unchanged build earns it: in `compare`, `ab`, a fleet and a history
// alike, on recordings that played no part in choosing the rule's constants.
#include <gmock/gmock.h>

#include "base/mapped.hpp"
#include "compare/ab/ab.hpp"
#include "compare/fleet/fleet.hpp"
#include "testing/compared.hpp"
#include "testing/made_up_history.hpp"
#include "testing/recorded_noise.hpp"
#include "testing/trial_rate.hpp"

namespace warpgauge::testing {
namespace {

// Changes a run of five rounds.
using Edit = std::function<void(Report&)>;

void unchanged(Report& /*report*/) {}

// The quick preset on two H100s, and on an H200.
const std::vector<Recording>& cards() {
  static const std::vector<Recording> all{kernel_timer_recording("quick-2"),
                                          recording_of({"repeat/first.json", "repeat/second.json"}),
                                          kernel_timer_recording("quick-3")};
  return all;
}

const Recording& any_card(Random& random) { return cards()[random.below(cards().size())]; }

Report on(Report report, const std::string& card, const std::string& boot) {
  report.device.uuid = card;
  report.boot = boot;
  return report;
}

ExitCode by_compare(Random& random, const Edit& edit) {
  auto [base, next] = replay_pair(any_card(random), random, Timer::kernel);
  edit(next);
  return compared(base, next).exit_code;
}

ExitCode across_cards(Random& random, const Edit& edit) {
  const std::size_t first = random.below(2);
  Report next = on(replay(cards()[1 - first], random, Timer::kernel), "other", "other");
  edit(next);
  return compared(replay(cards()[first], random, Timer::kernel), next).exit_code;
}

// Every five rounds have the same edit.
ExitCode by_ab(Random& random, const Edit& edit) {
  const Recording& recording = any_card(random);
  std::map<Arm, Report> reports;
  for (const Arm arm : {Arm::base, Arm::next}) {
    reports[arm] = replay(recording, random, Timer::kernel, 0);
    reports[arm].rounds = 5;
  }
  const auto measure = [&](const AbTurn& turn) {
    Report five = replay(recording, random, Timer::kernel);
    if (turn.arm == Arm::next) edit(five);
    for (std::size_t at = 0; at < recording.size(); ++at) {
      if (turn.only.empty() || std::ranges::binary_search(turn.only, recording[at].name))
        reports[turn.arm].cases[at].rounds.push_back(
            {turn.round, five.cases[at].rounds[turn.round % 5].samples_us});
    }
    return true;
  };
  return run_ab({.seed = random.next(),
                 .budget_seconds = 1,
                 .measure = measure,
                 .report = [&](Arm arm) -> const Report& { return reports[arm]; },
                 .elapsed_seconds = [] { return 0.0; }},
                {})
      .comparison.exit_code;
}

// One GPU has the edit. The hosts were restarted.
ExitCode by_fleet_of(std::size_t gpus, Random& random, const Edit& edit) {
  std::vector<Report> base;
  std::vector<Report> next;
  for (std::size_t gpu = 0; gpu < gpus; ++gpu) {
    const auto [before, after] = replay_pair(cards()[random.below(2)], random, Timer::kernel);
    base.push_back(on(before, std::to_string(gpu), "old"));
    next.push_back(on(after, std::to_string(gpu), "new"));
    base.back().host = next.back().host = std::to_string(gpu / 8);
  }
  edit(next[random.below(gpus)]);
  const auto address = [](const Report& report) { return &report; };
  return compare_fleet({"", mapped(base, address)}, {"", mapped(next, address)}, {}).exit_code;
}

ExitCode by_fleet(Random& random, const Edit& edit) { return by_fleet_of(8, random, edit); }

ExitCode by_history(Random& random, const Edit& edit) {
  const Recording& recording = any_card(random);
  MadeUpHistory history;
  for (const std::size_t runs = 5 + random.below(10); history.runs.size() < runs;)
    history.add(replay(recording, random, Timer::kernel));
  Report next = replay(recording, random, Timer::kernel);
  edit(next);
  return history.check(next).exit_code;
}

struct Way {
  const char* name;
  ExitCode (*judge)(Random&, const Edit&);
};

class EarnedPassRates : public ::testing::TestWithParam<Way> {
 protected:
  // `least_rounds` or more of the five are 20% slower, in the cases that start so.
  static bool passes(Random& random, const std::vector<std::string>& starts,
                     std::size_t least_rounds) {
    std::vector<std::size_t> rounds = shuffled_indices(5, random);
    rounds.resize(least_rounds + random.below(2) * random.below(6 - least_rounds));
    const Edit edit = [&](Report& report) {
      for (const std::string& start : starts) slow_down(report, 1.2, start, rounds);
    };
    return GetParam().judge(random, edit) == ExitCode::fine;
  }

  static double rate_of(const char* what, const std::function<bool(Random&)>& trial) {
    return rate(fmt::format("{}, {}", GetParam().name, what), trial_count(20, 1000), trial);
  }

  std::vector<std::string> names = mapped(cards()[0], &NoiseSeries::name);
};

TEST_P(EarnedPassRates, HalfTheCasesSlowerInTwoRoundsNeverPass) {
  const auto trial = [&](Random& random) {
    random.shuffle(names);
    return passes(random, {names.begin(), names.begin() + std::ssize(names) / 2}, 2);
  };
  EXPECT_EQ(rate_of("half the cases pass", trial), 0);
}

TEST_P(EarnedPassRates, AKernelOrAGpuSlowerInThreeRoundsNeverPasses) {
  const auto kernel = [&](Random& random) {
    const std::string& name = names[random.below(names.size())];
    return passes(random, {name.substr(0, name.find("f32"))}, 3);
  };
  EXPECT_EQ(rate_of("a kernel passes", kernel), 0);
  EXPECT_EQ(rate_of("a GPU passes", [](Random& random) { return passes(random, {""}, 3); }), 0);
}

TEST_P(EarnedPassRates, AnUnchangedBuildPasses) {
  const auto trial = [](Random& random) {
    return GetParam().judge(random, unchanged) == ExitCode::fine;
  };
  EXPECT_GE(rate(fmt::format("{}, unchanged", GetParam().name), trial_count(300, 5000), trial),
            0.99);
}

INSTANTIATE_TEST_SUITE_P(HeldOut, EarnedPassRates,
                         ::testing::Values(Way{"compare", by_compare}, Way{"cards", across_cards},
                                           Way{"ab", by_ab}, Way{"fleet", by_fleet},
                                           Way{"history", by_history}),
                         [](const auto& way) { return way.param.name; });

TEST(UnchangedRates, AFleetOf64Passes) {
  const auto trial = [](Random& random) {
    return by_fleet_of(64, random, unchanged) == ExitCode::fine;
  };
  EXPECT_GE(rate("64 GPUs pass", trial_count(20, 1000), trial), 0.99);
}

// Eight cards, each one of the two H100s and a lasting factor of its own. Every run is a new start,
// and stays on a card for 1, 5 or 25 runs on average.
TEST(UnchangedRates, EachCheckOfALongHistoryOnMixedCardsPasses) {
  Random random(1);
  int checks = 0;
  int passes = 0;
  for (int trial = 0; trial < trial_count(3, 60); ++trial) {
    const auto factors =
        mapped(std::array<int, 8>{}, [&](int) { return 1 + 0.03 * random.unit(); });
    MadeUpHistory history;
    for (std::size_t card = 0; history.runs.size() < 200;) {
      if (random.below(std::array{1, 5, 25}.at(trial % 3)) == 0) card = random.below(8);
      Report report = on(replay(cards()[card % 2], random, Timer::kernel), std::to_string(card),
                         std::to_string(history.runs.size()));
      slow_down(report, factors[card]);
      if (history.runs.size() >= 5) {
        ++checks;
        passes += history.check(report).exit_code == ExitCode::fine ? 1 : 0;
      }
      history.add(report);
    }
  }
  fmt::print("checks that pass: {} of {}\n", passes, checks);
  EXPECT_GE(passes, 0.99 * checks);
}

}  // namespace
}  // namespace warpgauge::testing
