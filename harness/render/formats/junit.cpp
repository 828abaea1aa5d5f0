#include "render/formats/junit.hpp"

#include <fmt/format.h>

#include <map>

#include "render/formats/html.hpp"

namespace warpgauge {
namespace {

std::string totals(std::span<const TestSuite> suites) {
  std::map<TestOutcome, std::size_t> counts;
  std::size_t tests = 0;
  for (const TestSuite& suite : suites) {
    tests += suite.cases.size();
    for (const TestCase& test : suite.cases) ++counts[test.outcome];
  }
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="0")", tests,
                     counts[TestOutcome::failure], counts[TestOutcome::error],
                     counts[TestOutcome::skipped]);
}

std::string detail_element(const TestCase& test) {
  const std::string message = html_text(test.message);
  if (test.outcome == TestOutcome::passed) return "<system-out>" + message + "</system-out>";
  if (test.outcome == TestOutcome::skipped) return "<skipped message=\"" + message + "\"/>";
  return fmt::format(R"(<{0} message="{1}">{1}</{0}>)",
                     test.outcome == TestOutcome::error ? "error" : "failure", message);
}

}  // namespace

std::string junit_xml(std::span<const TestSuite> suites) {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"warpgauge\" {}>\n",
      totals(suites));
  for (const TestSuite& suite : suites) {
    const std::string name = html_text(suite.name);
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", name, totals({&suite, 1}));
    for (const TestCase& test : suite.cases) {
      xml += fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"0\">{}</testcase>\n",
                         name, html_text(test.name), detail_element(test));
    }
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace warpgauge
