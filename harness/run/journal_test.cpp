#include "run/journal.hpp"

#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "testing/made_up_report.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* name = "sum/tree/f32/n=8/block=32/cold";

TEST(Journal, WhereverItIsCutTheWholeLinesAreKept) {
  const Sandbox box;
  Journal journal(box.path("journal"), true);
  journal.start(made_up_report({made_up_failure(name, Status::not_run, "two\nlines")}));
  const std::size_t head_bytes = box.read("journal").size();
  journal.add({.result = made_up_case(name, {1.5})});
  const std::string whole = box.read("journal");
  EXPECT_THROW(Journal(box.path("journal"), true), InputError) << "a second run took it";

  for (const std::size_t length : {head_bytes, head_bytes + 1, whole.size() - 1, whole.size()}) {
    box.write("cut", whole.substr(0, length));
    const JournalContent content = read_journal(box.path("cut"));
    EXPECT_EQ(content.messages.size(), length == whole.size() ? 1U : 0U);
    EXPECT_EQ(content.intact_bytes, length == whole.size() ? length : head_bytes);
  }
  box.write("cut", whole.substr(0, head_bytes - 1));
  EXPECT_THROW(read_journal(box.path("cut")), InputError);
}

TEST(Journal, AnotherDriverGpuOrBuildCannotResumeIt) {
  const Report started = made_up_report({});
  Report now = started;
  EXPECT_THAT(resume_conflicts(started, now), ElementsAre());
  now.device.uuid = "GPU-other";
  now.software.driver = "2.0";
  now.software.worker_hash = "other";
  EXPECT_THAT(
      resume_conflicts(started, now),
      ElementsAre(HasSubstr("UUID"), "the driver was '1.0' and is now '2.0'", HasSubstr("worker")));
}

TEST(Protocol, AReferenceKeepsEveryBit) {
  const Expected sent{.seed = UINT64_MAX, .high = 0.1, .low = -1e-19, .hash = UINT64_MAX - 1};
  const Message read =
      message_from_line(message_to_line({.references = References{{"key", {.random = {sent}}}}}));
  const Expected got = read.references.value_or(References{}).at("key").random.expected;
  EXPECT_EQ(got.value(), sent.value());
  EXPECT_EQ(got.seed, sent.seed);
  EXPECT_EQ(got.hash, sent.hash);
}

}  // namespace
}  // namespace warpgauge::testing
