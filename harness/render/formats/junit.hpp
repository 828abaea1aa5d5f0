// JUnit XML, in the form that Jenkins, GitLab and GitHub's test reporters read.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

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

}  // namespace warpgauge
