#include "render/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/text.hpp"
#include "render/compare_document.hpp"
#include "render/fleet_document.hpp"

namespace warpgauge {
namespace {

// The length of the UTF-8 character that the text starts with; 0 if XML 1.0 forbids it or the bytes
// are malformed, as those of a file name can be.
std::size_t legal_character_bytes(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return 1;
  const std::size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > text.size()) return 0;
  std::uint32_t code = lead & (0x7fU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((static_cast<unsigned char>(next) & 0xc0U) != 0x80) return 0;
    code = code << 6U | (static_cast<unsigned char>(next) & 0x3fU);
  }
  constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool forbidden = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
  return code >= least.at(length) && code <= 0x10ffff && !forbidden ? length : 0;
}

std::string xml_text(std::string_view text) {
  const std::string plain = printable(text);
  std::string escaped;
  for (std::string_view rest = plain; !rest.empty();) {
    const std::size_t length = legal_character_bytes(rest);
    if (length == 0) {
      escaped += "&#65533;";
    } else if (std::string_view("<>&\"'").find(rest.front()) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(rest.front()));
    } else {
      escaped += rest.substr(0, length);
    }
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return escaped;
}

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
  const std::string message = xml_text(test.message);
  if (test.outcome == TestOutcome::passed) return "<system-out>" + message + "</system-out>";
  if (test.outcome == TestOutcome::skipped) return "<skipped message=\"" + message + "\"/>";
  return fmt::format(R"(<{0} message="{1}">{1}</{0}>)",
                     test.outcome == TestOutcome::error ? "error" : "failure", message);
}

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

}  // namespace

std::string junit_xml(std::span<const TestSuite> suites) {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"warpgauge\" {}>\n",
      totals(suites));
  for (const TestSuite& suite : suites) {
    const std::string name = xml_text(suite.name);
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", name, totals({&suite, 1}));
    for (const TestCase& test : suite.cases) {
      xml += fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"0\">{}</testcase>\n",
                         name, xml_text(test.name), detail_element(test));
    }
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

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
  if (fleet.models.empty())
    nodes.cases.push_back({"verdict", TestOutcome::error, fleet_headline(fleet)});
  std::vector<TestSuite> suites{nodes};
  for (const Comparison& model : fleet.models)
    suites.push_back(comparison_suite(model_name(model), model));
  return junit_xml(suites);
}

}  // namespace warpgauge
