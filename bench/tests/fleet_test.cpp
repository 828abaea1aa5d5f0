#include <gmock/gmock.h>

#include "report/report_json.hpp"
#include "testing/sandbox.hpp"
#include "testing/simulated_fleet.hpp"

namespace warpgauge {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class FleetCommand : public ::testing::Test {
 protected:
  FleetCommand() {
    Random random(1);
    for (const std::string side : {"old", "new"}) {
      const auto factor = [&](std::size_t gpu) { return side == "new" && gpu == 9 ? 1.08 : 1; };
      for (Report& report : testing::simulated_fleet(12, side, random, factor)) {
        if (report.host == "node1") report.host = "<node1>";
        sandbox.write(side + "/" + report.device.uuid + ".json", report_to_json(report));
      }
    }
  }

  testing::Sandbox sandbox;
};

TEST_F(FleetCommand, EveryFormatNamesTheNodesToLookAt) {
  sandbox.write("hosts.txt", "# rack 1\r\nnode0\r\nnode7\r\n");
  const auto outcome =
      sandbox.warpgauge({"compare", "old", "new", "--expect", "hosts.txt", "--out-dir", "all"});
  EXPECT_EQ(outcome.exit_code, 1) << outcome.err;
  EXPECT_THAT(outcome.out, StartsWith("Slower: 1 GPU, on <node1>. No shift of the whole fleet"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("GPU-8")));
  for (const std::string file : {"md", "json", "xml", "html"}) {
    const std::string text = sandbox.read("all/verdict." + file);
    EXPECT_THAT(text, HasSubstr("GPU-9")) << file;
    EXPECT_THAT(text, HasSubstr("node7")) << file;
    EXPECT_EQ(text.find("<node1>") != std::string::npos, file == "json") << file;
  }
  EXPECT_THAT(sandbox.read("all/verdict.xml"), HasSubstr(R"(failures="2" errors="0")"));
}

TEST_F(FleetCommand, RefusesWhatItCannotRead) {
  sandbox.write("ranges.txt", "node0\nnode[1-4]\n");
  sandbox.write("empty.txt", "\n");
  EXPECT_THAT(sandbox.warpgauge({"compare", "old", "new", "--expect", "ranges.txt"}).err,
              HasSubstr("line 2: 'node[1-4]' is not one host name"));
  EXPECT_EQ(sandbox.warpgauge({"compare", "old", "new", "--expect", "empty.txt"}).exit_code, 2);
  EXPECT_THAT(sandbox.warpgauge({"compare", "old", "new", "new"}).err,
              HasSubstr("two sides at a time"));
}

}  // namespace
}  // namespace warpgauge
