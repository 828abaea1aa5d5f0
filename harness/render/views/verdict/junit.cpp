// A verdict as test suites.
#include "render/formats/junit.hpp"

#include "render/views/verdict/view.hpp"

namespace warpgauge {
namespace {

TestOutcome outcome_of(const CaseComparison& compared, const Comparison& comparison) {
  switch (compared.verdict) {
    case Verdict::broken:
      return TestOutcome::error;
    case Verdict::slower:
      return compared.muted.empty() ? TestOutcome::failure : TestOutcome::skipped;
    case Verdict::undecided:
      return comparison.strict && is_open(compared) ? TestOutcome::failure : TestOutcome::skipped;
    case Verdict::missing:
      return comparison.allow_missing ? TestOutcome::skipped : TestOutcome::failure;
    case Verdict::same:
    case Verdict::faster:
      return TestOutcome::passed;
    default:
      return TestOutcome::skipped;
  }
}

// It has a failure or an error exactly when the comparison's exit code is not 0.
TestSuite comparison_suite(const std::string& name, const Comparison& comparison) {
  TestSuite suite{name};
  bool any_failed = false;
  for (const CaseComparison& compared : comparison.cases) {
    const TestOutcome outcome = outcome_of(compared, comparison);
    any_failed |= outcome == TestOutcome::failure || outcome == TestOutcome::error;
    suite.cases.push_back({compared.name, outcome, case_line(compared)});
  }
  // A test view must not be green where nothing could be judged.
  if (comparison.exit_code != ExitCode::fine && !any_failed) {
    suite.cases.push_back({"verdict", TestOutcome::error, compare_headline(comparison)});
  }
  return suite;
}

}  // namespace

std::string compare_junit(std::span<const Comparison> comparisons) {
  std::vector<TestSuite> suites;
  for (const Comparison& comparison : comparisons) {
    // Test views follow a test by its names, so those of a plain comparison never change.
    suites.push_back(comparison_suite(comparisons.size() == 1 ? "warpgauge" : comparison.next.label,
                                      comparison));
  }
  return junit_xml(suites);
}

std::string fleet_junit(const FleetComparison& fleet) {
  const auto outcome_for = [](ExitCode code) {
    if (code == ExitCode::fine) return TestOutcome::passed;
    return code == ExitCode::failure ? TestOutcome::error : TestOutcome::failure;
  };
  TestSuite nodes{"nodes"};
  for (const FleetGpu& gpu : fleet.gpus) {
    nodes.cases.push_back({gpu.host + " " + gpu.uuid, outcome_for(gpu.exit_code), gpu_line(gpu)});
  }
  for (const MissingHost& missing : fleet.missing_hosts) {
    nodes.cases.push_back({missing.host,
                           fleet.allow_missing ? TestOutcome::skipped : TestOutcome::failure,
                           missing_host_line(missing)});
  }
  if (!fleet.obstacle.empty())
    nodes.cases.push_back({"verdict", TestOutcome::error, fleet_headline(fleet)});
  std::vector<TestSuite> suites{nodes};
  for (const Comparison& model : fleet.models)
    suites.push_back(comparison_suite(model_name(model), model));
  return junit_xml(suites);
}

}  // namespace warpgauge
