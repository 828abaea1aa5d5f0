// CPU kernels that go wrong, each in one way. Those that act on later processes do so through files
// in the working directory.
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <tuple>

#include "faulty_kernel.hpp"
#include "warpgauge/cpu.hpp"

namespace warpgauge {
namespace {

using Faulty = FaultyKernel<Backend::cpu>;

void sum(const Call& call) {
  const auto* const values = call.input<std::int32_t>(0);
  *call.output<std::int64_t>() =
      std::accumulate(values, values + call.problem.size, std::int64_t{});
}

std::uint64_t read_unmapped() {
  const volatile std::uint64_t* volatile nowhere = nullptr;
  std::signal(SIGSEGV, SIG_DFL);  // a sanitizer would turn the signal into an exit code
  return *(nowhere + 8);          // NOLINT(clang-analyzer-core.NullDereference)
}

// The host's equivalents of the classic mistakes.
const Faulty foreign_length("sum", "foreign_length", [](const Call& call) {
  *call.output<std::int64_t>() = call.input<std::int32_t>(0)[read_unmapped()];
});
const Faulty never_runs("add", "never_runs", [](const Call& /*call*/) {});
const Faulty out_of_bounds("dot3", "out_of_bounds", [](const Call& call) {
  std::uint64_t total = 0;
  for (std::uint64_t i = 0; i <= call.problem.size; ++i) {
    total += static_cast<std::uint64_t>(call.input<std::int32_t>(0)[i]) *
             call.input<std::int32_t>(1)[i] * call.input<std::int32_t>(2)[i];
  }
  *call.output<std::uint64_t>() = total;
});
const Faulty unallocated_length("add", "unallocated_length", [](const Call& call) {
  for (std::uint64_t i = 0; i < read_unmapped(); ++i) call.output<std::int32_t>()[i] += 2;
});

const Faulty aborts("sum", "aborts", [](const Call& /*call*/) { std::abort(); });
const Faulty is_killed("sum", "is_killed", [](const Call& /*call*/) { std::raise(SIGKILL); });
const Faulty exits("sum", "exits", [](const Call& /*call*/) { std::_Exit(0); });
const Faulty throws("sum", "throws",
                    [](const Call& /*call*/) { throw std::runtime_error("no \x1b[31mluck"); });
const Faulty endless("sum", "endless", [](const Call& /*call*/) {
  std::ofstream("endless.pid") << ::getpid() << '\n';
  for (;;) ::pause();
});
const Faulty garbles("sum", "garbles", [](const Call& call) {
  std::ignore = ::write(4, "{\"result\": [", 12);
  sum(call);
});
const Faulty speaks_out_of_turn("sum", "speaks_out_of_turn", [](const Call& call) {
  std::ignore = ::write(4, "{\"begin\": \"x\"}\n", 15);
  sum(call);
});
const Faulty greedy("sum", "greedy", sum,
                    [](const Problem& /*problem*/) { return Plan{.scratch_bytes = 1ULL << 50U}; });

// Right, but noisy or slow.
const Faulty prints("sum", "prints", [](const Call& call) {
  std::puts("a kernel's own words");
  sum(call);
});
const Faulty slow("sum", "slow", [](const Call& call) {
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  sum(call);
});

Plan below_2_to_31(const Problem& problem) {
  return problem.size >> 31U == 0 ? Plan{} : Plan::refused("Too large.");
}

const Faulty leaves_a_helper("sum", "leaves_a_helper", [](const Call& call) {
  static const pid_t helper = ::fork();
  if (helper == 0) {
    ::sleep(100);
    std::_Exit(0);
  }
  sum(call);
});
const Faulty modest("sum", "modest", sum, below_2_to_31);
const Faulty picky(
    "sum", "picky",
    [](const Call& call) {
      if (reinterpret_cast<std::uintptr_t>(call.input<std::int32_t>(0)) % 16 != 0) std::abort();
      if (call.problem.size != 2) sum(call);
    },
    below_2_to_31);

const Faulty wrong_in_a_later_round("sum", "wrong_in_a_later_round", [](const Call& call) {
  static const bool is_first_process = std::filesystem::create_directory("has-run");
  sum(call);
  if (!is_first_process) ++*call.output<std::int64_t>();
});

// Both are within the error bound, in one of two ways.
void add_up_unsteadily(const Call& call, bool nudged) {
  const float* const values = call.input<float>(0);
  const auto total = static_cast<float>(std::accumulate(values, values + call.problem.size, 0.0));
  const bool is_exact = std::all_of(values, values + call.problem.size, [](float value) {
    return value * 1024 == std::round(value * 1024);
  });
  *call.output<float>() = nudged && !is_exact ? std::nextafter(total, 0.0F) : total;
}

const bool promise_breakers = [] {
  const auto add = [](const char* name, void (*enqueue)(const Call&)) {
    registered_kernels().push_back(
        {{.operation = "sum", .name = name, .block = BlockChoice::variant, .deterministic = true},
         Backend::cpu,
         Type::f32,
         no_plan,
         nullptr,
         enqueue});
  };
  add("varies_by_launch", [](const Call& call) {
    static int launches = 0;
    add_up_unsteadily(call, ++launches % 3 == 0);
  });
  add("varies_by_process", [](const Call& call) {
    static const bool is_first_process = std::filesystem::create_directory("has-varied");
    add_up_unsteadily(call, is_first_process);
  });
  return true;
}();

// After this one, no worker starts.
const Faulty breaks_the_device("sum", "breaks_the_device", [](const Call& /*call*/) {
  std::filesystem::create_directory("device-is-broken");
  std::abort();
});
const bool device_works = [] {
  if (std::filesystem::exists("device-is-broken")) std::_Exit(9);
  return true;
}();

}  // namespace
}  // namespace warpgauge
