// JUnit XML, in the form that Jenkins, GitLab and GitHub's test reporters read.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analyze/comparison.hpp"
#include "analyze/fleet.hpp"

namespace warpgauge {

enum class TestOutcome : std::uint8_t { passed, failure, error, skipped };

// All text is raw.
struct TestCase {
  std::string name;
  TestOutcome outcome = TestOutcome::passed;
  std::string message;
};

struct TestSuite {
  std::string name;
  std::vector<TestCase> cases;
};

std::string junit_xml(std::span<const TestSuite> suites);

// A test for each case. It has a failure or an error exactly when the comparison's exit code is
// not 0.
TestSuite comparison_suite(const std::string& name, const Comparison& comparison);

// A suite for each comparison.
std::string compare_junit(std::span<const Comparison> comparisons);

// A suite for each model, and one with a test for each GPU and each missing host.
std::string fleet_junit(const FleetComparison& fleet);

}  // namespace warpgauge
