// `warpgauge try` with the real nvcc, and with an emulator in place of the GPU.
#include <fmt/format.h>

#include "base/text.hpp"
#include "faults/learners.hpp"
#include "report/load.hpp"

namespace warpgauge::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* thread_line = "int i = blockIdx.x * blockDim.x + threadIdx.x;";

class Try : public ::testing::Test {
 protected:
  void SetUp() override {
    if (sandbox.run({"nvcc", "--version"}).exit_code != 0) GTEST_SKIP() << "no nvcc";
  }

  Outcome emulated(std::vector<std::string> arguments) {
    const std::string folder = build_dir() / "tests";
    sandbox.set_variable("NVCC_APPEND_FLAGS",
                         "-cudart none -Xlinker " + folder + "/libemulator.so,-rpath=" + folder);
    arguments.insert(arguments.begin(), {"try", "--worker", folder + "/emulating-worker", "--sizes",
                                         "1003", "--rounds", "1", "--sample-ms", "0"});
    return sandbox.warpgauge(arguments);
  }

  Outcome without_gpu(std::vector<std::string> arguments) {
    sandbox.set_variable("CUDA_VISIBLE_DEVICES", "");
    arguments.insert(arguments.begin(), "try");
    return sandbox.warpgauge(arguments);
  }

  Sandbox sandbox;
};

class EmulatedTry : public Try, public ::testing::WithParamInterface<Learner> {};

TEST_P(EmulatedTry, GivesTheTrueAnswer) {
  expect_answer(emulated({GetParam().path()}), GetParam().file.starts_with("right") ? 0 : 3,
                GetParam().phrases);
}
INSTANTIATE_TEST_SUITE_P(Learners, EmulatedTry, ::testing::ValuesIn(learners), learner_name);

class EmulatedHardTry : public Try, public ::testing::WithParamInterface<HardFile> {};

TEST_P(EmulatedHardTry, GivesTheTrueAnswer) {
  if (GetParam().needs_gpu) GTEST_SKIP() << "beyond the emulator";
  expect_answer(emulated({GetParam().path(), "--timeout", "3", "--blocks", "128"}), GetParam());
}
INSTANTIATE_TEST_SUITE_P(Files, EmulatedHardTry, ::testing::ValuesIn(hard_files), learner_name);

class SanitizedTry : public Try {
 protected:
  // The stand-in's `tool` has these findings, and keeps to --print-limit as the real one does.
  Outcome answer(const std::string& path, const std::string& tool,
                 const std::vector<std::string>& findings) {
    sandbox.write("tools/" + tool, "========= " + join(findings, "\n========= ") + '\n');
    sandbox.write("tools/compute-sanitizer", R"sh(#!/bin/sh
findings=${0%/*}/$2 log=${4%/*}/1 limit=100
while [ "${1#--}" != "$1" ]; do
  [ "$1" != --print-limit ] || limit=$2
  shift 2
done
touch "$findings"
awk -v limit="$limit" '!limit || NR <= limit { print; print "=========" }' "$findings" >"$log"
echo '========= ERROR SUMMARY: 0 errors' >>"$log"
exec "$@")sh");
    std::filesystem::permissions(sandbox.path("tools/compute-sanitizer"),
                                 std::filesystem::perms::owner_all);
    sandbox.set_variable("PATH", sandbox.path("tools").string() + ':' + std::getenv("PATH"));
    return emulated({path, "--blocks", "256"});
  }
};

TEST_F(SanitizedTry, WhatItSeesInTheProgramIsItsFaultAndItsOwnTroubleIsNot) {
  const std::string path = learners[0].path();
  expect_answer(answer(path, "initcheck",
                       {"Uninitialized __global__ memory read of size 4 bytes by thread (40,0,0)"}),
                3, {"The program is wrong. compute-sanitizer found", "vectorAdd is right"});
  expect_answer(answer(path, "initcheck", {"Error: Device not supported"}), 0,
                {"Cannot try compute-sanitizer"});
}

TEST_F(SanitizedTry, WarningsThatAreExcusedHideNoRace) {
  sandbox.write("add.cu", std::string("#define I ") + thread_line + R"(
      __global__ void add(int* a, int* b, int* c, int n) {
        __shared__ volatile int own[256];
        I if (i < n) { own[threadIdx.x] = a[i]; c[i] = own[threadIdx.x] + b[i]; } }
      int main() { int* a; cudaMalloc(&a, 3072); cudaMemset(a, 0, 3072); add<<<1, 256>>>(a, a + 256, a + 512, 256); })");
  const std::string race = "Race reported between Write access at add(int *)+0x1e0";
  std::vector<std::string> findings(200, "Warning: " + race);  // as from a loop of launches
  expect_answer(answer("add.cu", "racecheck", findings), 0, {"add is right", findings[0]});
  findings.push_back("Error: " + race);
  expect_answer(answer("add.cu", "racecheck", findings), 3,
                {"its own launches: Error: Race", "compute-sanitizer: Error: Race"});
}

TEST_F(SanitizedTry, BeingOneOfSeveralLaunchesExcusesAWrongResultButNoRace) {
  sandbox.write("sum.cu", std::string("#define I ") + thread_line + R"(
      __global__ void sum(int* a, int* total, int n) {
        __shared__ int s[256];
        I s[threadIdx.x] = i < n ? a[i] : 0;
        __syncthreads();
        if (threadIdx.x == 0) atomicAdd(total, s[0] + s[1]); }
      int main() {
        int* a; cudaMalloc(&a, 2052); cudaMemset(a, 0, 2052);
        for (int i = 0; i < 2; ++i) sum<<<2, 256>>>(a + 1, a, 512); })");
  expect_answer(answer("sum.cu", "racecheck", {}), 4, {"may be only a step"});
  expect_answer(
      answer("sum.cu", "racecheck", {"Error: Race reported between Write access at sum("}), 3,
      {"sum is wrong with the program's blocks of 256"});
}

TEST_F(Try, AWrongGuessIsNotTheKernelsFault) {
  sandbox.write("other.cu", std::string("#define I ") + thread_line + R"(
      __global__ void mul(float* a, float* b, float* c, int n) { I if (i < n) c[i] = a[i] * b[i]; }
      __global__ void sum(float* a, int n) { I if (i < n / 2) a[i] += a[i + n / 2]; }
      __global__ void sum_v2(float* a, float* out, int stride) { I atomicAdd(out, a[i % stride] * 2); }
      __global__ void fill(float* a, float value) { I a[i] = value; })");
  const Outcome outcome = emulated({"other.cu", "--blocks", "64"});
  expect_answer(outcome, 4,
                {"If that is add, add --op add", "one step of a loop on the host",
                 "`stride` may not be the number", "fill is right, since it was not tried",
                 "add --call FUNCTION"});
  EXPECT_THAT(outcome.out, Not(HasSubstr("is wrong")));
  expect_answer(emulated({"other.cu", "--blocks", "64", "--op", "add", "--kernel", "mul"}), 3,
                {"mul is wrong"});
}

class TryProgram : public Try {
 protected:
  // The kernel is add(a, b, c), and takes `n` too if its body names that. The vectors have `room`.
  Outcome answer(const std::string& body, int room, const std::string& launches) {
    sandbox.write("add.cu", fmt::format(R"(__global__ void add(int* a, int* b, int* c{0}) {{
        {1} int y = blockIdx.y * blockDim.y + threadIdx.y; {2} }}
      int main() {{
        int *a, *b, *c;
        for (int** each : {{&a, &b, &c}}) {{ cudaMalloc(each, 4 * {3}); cudaMemset(*each, 0, 4 * {3}); }}
        {4};
      }})",
                                        body.find("n)") == std::string::npos ? "" : ", int n",
                                        thread_line, body, room, launches));
    return emulated({"add.cu", "--blocks", "64"});
  }
};

constexpr const char* bounded = "if (i < n) c[i] = a[i] + b[i];";

TEST_F(TryProgram, TwoIntegersBehindPointersAreAddedAndNotCounts) {
  const char* const body = "*c = *a + *b;";
  expect_answer(answer(body, 1, "add<<<1, 1>>>(a, b, c)"), 0, {"launches it, with 1 element "});
  expect_answer(answer(body, 2, "add<<<1, 1>>>(a, b, c)"), 4, {"room for 2"});
  expect_answer(answer(body, 64, "add<<<64, 1>>>(a, b, c)"), 3, {"never reads blockIdx"});
}

TEST_F(TryProgram, RoomToSpareIsNoFaultButAGridThatWasRoundedDownIs) {
  const char* const body = "c[i] = a[i] + b[i];";
  expect_answer(answer(body, 100, "add<<<1, 5>>>(a, b, c)"), 4, {"right for the 5 elements"});
  expect_answer(answer(body, 1024, "add<<<2, 64>>>(a, b, c)"), 4, {"room for 1024"});
  expect_answer(answer(body, 150, "add<<<2, 64>>>(a, b, c)"), 3, {"covers only 128 elements"});
  expect_answer(answer(bounded, 1024, "add<<<2, 64>>>(a, b, c, 150)"), 3, {"covers only 128"});
  expect_answer(answer("if (i < 1000) c[i] = a[i] + b[i];", 10, "add<<<1, 10>>>(a, b, c)"), 0,
                {"right as the program launches it, with 10 elements"});
}

TEST_F(TryProgram, GoingPastTheCountIsAFaultOnlyWhereTheVectorsEndThere) {
  const char* const body = "if (i <= n) c[i] = a[i] + b[i];";
  expect_answer(answer(body, 100, "add<<<2, 64>>>(a, b, c, 99)"), 4, {"passes 99 for vectors"});
  expect_answer(answer(body, 100, "add<<<2, 64>>>(a, b, c, 100)"), 3, {"wrote outside"});
}

TEST_F(TryProgram, TheLargestLaunchIsJudgedAndNotAWarmUp) {
  expect_answer(answer(bounded, 150, "add<<<1, 1>>>(a, b, c, 150); add<<<3, 64>>>(a, b, c, 150)"),
                0, {"with 150 elements and <<<3, 64>>>"});
  expect_answer(answer(bounded, 150, "add<<<1, 1>>>(a, b, c, 1); add<<<2, 64>>>(a, b, c, 150)"), 3,
                {"covers only 128 elements"});
}

TEST_F(TryProgram, AGridThatFallsShortIsFoundInALastPassAndAtALargeSize) {
  expect_answer(answer(bounded, 256, "add<<<4, 64>>>(a, b, c, 256); add<<<1, 64>>>(a, b, c, 100)"),
                3, {"with 100 elements and <<<1, 64>>>", "covers only 64 elements"});
  expect_answer(answer(bounded, 256, "add<<<4, 64>>>(a, b, c, 256); add<<<1, 64>>>(a, b, c, 64)"),
                0, {"with 256 elements and <<<4, 64>>>"});
  expect_answer(answer(bounded, 1100000, "add<<<1, 1>>>(a, b, c, 1100000)"), 3,
                {"covers only 1 element"});
}

TEST_F(TryProgram, AGridThatWasRoundedDownIsNotCondemnedIfAnotherLaunchMayTakeTheRest) {
  const std::string most = "add<<<2, 64>>>(a, b, c, 150);";
  const std::string rest = "add<<<1, 64>>>(a + 128, b + 128, c + 128, 22);";
  const std::string share = "two launches share the work";
  expect_answer(answer(bounded, 150, most + rest), 4, {share, "--call"});
  expect_answer(answer(bounded, 150, most + "add<<<3, 8>>>(a + 128, b + 128, c + 128, 22)"), 4,
                {share});
  expect_answer(answer("c[i] = a[i] + b[i];", 150,
                       "add<<<1, 22>>>(a + 128, b + 128, c + 128); add<<<2, 64>>>(a, b, c)"),
                0, {"right at sizes that fill its blocks"});
  expect_answer(answer(bounded, 150, most + most), 3, {"covers only 128"});
  expect_answer(answer(bounded, 300, most + "add<<<2, 64>>>(a + 150, b + 150, c + 150, 150)"), 3,
                {"covers only 128"});
}

TEST_F(TryProgram, ALaunchThatIsOnlyRepeatedIsJudgedAsIfItRanOnce) {
  const char* const body = "c[i] = a[i] + b[i];";
  const char* const loop = "for (int i = 0; i < 3; ++i) add<<<2, 64>>>(a, b, c)";
  expect_answer(answer(body, 150, loop), 3, {"covers only 128"});
  expect_answer(answer(body, 128, loop), 0, {"right as the program launches it, with 128"});
}

TEST_F(Try, NeitherOfTwoKernelsThatShareTheWorkIsCondemned) {
  sandbox.write("sum.cu", std::string("#define I ") + thread_line + R"(
      __global__ void sum(int* a, int* total, int n) { I if (i < n) atomicAdd(total, a[i]); }
      __global__ void sum2(int* a, int* total, int n) { I i += n / 128 * 128; if (i < n) atomicAdd(total, a[i]); }
      int main() {
        int *a, *total;
        cudaMalloc(&a, 1200); cudaMemset(a, 0, 1200); cudaMalloc(&total, 4); cudaMemset(total, 0, 4);
        sum<<<2, 128>>>(a, total, 300);
        sum2<<<1, 128>>>(a, total, 300);
      })");
  const Outcome outcome = emulated({"sum.cu", "--blocks", "128"});
  expect_answer(outcome, 4, {"Cannot tell whether sum is", "Cannot tell whether sum2 is"});
  EXPECT_THAT(outcome.out, Not(HasSubstr("is wrong")));
}

TEST_F(Try, LostUpdatesAreAFaultWhateverTheCountMeans) {
  sandbox.write(
      "sum.cu",
      R"(__global__ void sum(int* a, int* total, int n) { if (threadIdx.x < n) *total += a[threadIdx.x]; }
      int main() { int* a; cudaMalloc(&a, 400); cudaMemset(a, 0, 400); sum<<<1, 64>>>(a, a + 99, 50); })");
  expect_answer(emulated({"sum.cu", "--blocks", "64"}), 3,
                {"wrong as the program launches it", "without atomicAdd"});
}

TEST_F(TryProgram, AMatrixDoesNotPassByItsFirstRow) {
  const char* const wrong = "if (i < n) c[y * n + i] = a[y * n + i] + b[i];";
  expect_answer(answer(wrong, 256, "add<<<1, dim3(16, 16)>>>(a, b, c, 16)"), 4,
                {"launches it in more than one dimension", "--call"});
  expect_answer(answer(wrong, 256, ""), 3, {"never launches add", "It reads the y of its indices"});
  expect_answer(answer(bounded, 256, "add<<<1, dim3(16, 16)>>>(a, b, c, 256)"), 4,
                {"never reads the y"});
}

TEST_F(Try, TheReportHasNoTimeForAWrongKernel) {
  sandbox.write("two.cu", std::string("#define I ") + thread_line + R"(
      __global__ void cub(float* a, float* out, int n) { I if (i < n) atomicAdd(out, a[i]); }
      __global__ void sum(float* a, float* out, int n) { I if (i < n && i != 1001) atomicAdd(out, a[i]); })");
  expect_answer(emulated({"two.cu", "--blocks", "64", "--out", "report.json"}), 3,
                {"cub is right", "sum is wrong"});
  std::map<std::string, Status> statuses;
  const Report report = parse_report("report", sandbox.read("report.json"));
  for (const CaseResult& result : report.cases) statuses[result.id->variant] = result.status;
  EXPECT_EQ(statuses,
            (decltype(statuses){
                {"cub", Status::ok}, {"cub_", Status::ok}, {"sum", Status::wrong_result}}));
}

TEST_F(Try, ABlockThatFailsOnlyWhenTimedIsNotListedAsWorking) {
  sandbox.write("add.cu", std::string("#define I ") + thread_line + R"(
      __global__ void add(float* a, float* b, float* c, int n) {
        I if (i < (blockDim.x == 32 ? n & ~31 : n)) c[i] = a[i] + b[i]; })");
  expect_answer(emulated({"add.cu", "--blocks", "32,64"}), 0,
                {"no time at 1003 elements with blocks of 32", "written for blocks of 64."});
}

TEST_F(Try, AProgramBuiltForAnotherGpuIsExplained) {
  if (sandbox.run({"nvcc", "--list-gpu-arch"}).out.find("compute_100") == std::string::npos)
    GTEST_SKIP() << "an old nvcc";
  expect_answer(emulated({learners[0].path(), "--cc", "10.0", "--blocks", "256"}), 3,
                {"built for sm_100", "vectorAdd is right"});
}

TEST_F(Try, HostCodeThatCrashesOrCallsWhatIsNotTracedIsExplained) {
  const std::string start = "__global__ void k() {}\nint main() { int* p; cudaMalloc(&p, 4);\n";
  sandbox.write("crash.cu", start + "*p = 1; }");
  expect_answer(emulated({"crash.cu"}), 3,
                {"crashed at crash.cu:3: host code used memory from cudaMalloc"});
  sandbox.write("other.cu", start + "cudaStream_t s; cudaStreamCreate(&s); k<<<1, 1>>>(); }");
  expect_answer(emulated({"other.cu"}), 3,
                {"before the one at other.cu:3 failed with cudaErrorNotSupported"});
}

TEST_F(Try, ALauncherIsCalledAsItIsAndSuggested) {
  sandbox.write("solve.cu", std::string("#include <cstdio>\n#define I ") + thread_line + R"(
      __global__ void k(const float* a, float* b, int n) { I if (i < n) atomicAdd(b, a[i]); }
      extern "C" void solve(const float* input, float* output, int N) {
        float* total;
        puts("chatter");
        cudaMalloc(&total, 4);
        cudaMemset(total, 0, 4);
        k<<<(N + 63) / 64, 64>>>(input, total, N);
        cudaDeviceSynchronize();
        cudaMemcpy(output, total, 4, cudaMemcpyDeviceToDevice);
      })");
  const Outcome outcome =
      emulated({"solve.cu", "--op", "sum", "--call", "solve", "--out", "report.json"});
  EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("chatter")));
  expect_answer(outcome, 0,
                {"sum/solve is right in f32 at 1003", "times as long as `cub`", "The host spends",
                 "timed from the start of its first work"});
  EXPECT_GT(parse_report("report", sandbox.read("report.json")).cases[0].rounds[0].host_us, 0);
  expect_answer(emulated({"solve.cu", "--op", "sum", "--call", "slove"}), 2, {"It has solve."});
  expect_answer(emulated({"solve.cu", "--call", "solve"}), 2, {"--call needs --op"});
  expect_answer(without_gpu({"solve.cu"}), 5, {"add --call solve --op"});
}

TEST_F(Try, WithoutAGpuItDescribesEachKernel) {
  const std::string path = source_dir() / "examples/try/wrong/length_by_reference.cu";
  expect_answer(
      without_gpu({path, "--cc", "GT 210"}), 5,
      {"Nothing ran", "For compute capability 1.2", "registers a thread",
       "Blocks of up to 512 threads", "occupancy 25%", "illegal", "`length` is a reference"});
}

TEST_F(Try, AFileIsTakenAsItWasSavedAndNamed) {
  const std::string name = "a folder/é $(touch ran) \"1\".txt";
  sandbox.write("a folder/size.h", "#define SIZE 100\n");
  std::string utf16 = "\xff\xfe";
  for (const char letter : std::string_view("#include \"size.h\"\r\n__global__ void k(int* a) { "
                                            "__shared__ volatile int s[SIZE]; s[*a] = 1; }"))
    utf16 += {letter, '\0'};
  sandbox.write(name, utf16);
  expect_answer(without_gpu({name}), 5, {"400 bytes of shared memory"});
  EXPECT_FALSE(std::filesystem::exists(sandbox.path("ran")));
}

TEST_F(Try, BadInputIsNamed) {
  sandbox.write("bad.cu", "__global__ void k(float* a) {\n  *a = b;\n}\n");
  const Outcome outcome = without_gpu({"bad.cu"});
  expect_answer(outcome, 2, {"bad.cu(2): error: identifier \"b\" is undefined"});
  EXPECT_THAT(outcome.err, Not(HasSubstr("user.cu")));
  expect_answer(without_gpu({"bad.cu", "--out", "bad.cu"}), 2, {"would be lost"});
  expect_answer(without_gpu({"bad.cu", "--device", "cpu"}), 2, {"runs on one GPU"});
  expect_answer(without_gpu({learners[0].path(), "--kernel", "add"}), 2, {"Choose from vectorAdd"});
}

}  // namespace
}  // namespace warpgauge::testing
