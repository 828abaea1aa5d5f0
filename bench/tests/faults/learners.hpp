// What `try` must say of each file in examples/try, on a GPU and on the emulator alike.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "testing/sandbox.hpp"

namespace warpgauge::testing {

struct Learner {
  std::string file;
  std::vector<std::string> phrases;
  bool uses_host_memory = false;  // which some GPUs can reach

  friend std::ostream& operator<<(std::ostream& out, const Learner& each) {
    return out << each.file;
  }

  [[nodiscard]] std::string path() const { return source_dir() / "examples/try" / (file + ".cu"); }
};

inline const std::vector<Learner> learners{
    {"right/vector_add",
     {"vectorAdd is right at every size", "Its best block is",
      "No CUDA call of the program failed"}},
    {"right/add_in_place", {"add is right at every size", "in f64", "`y` is overwritten"}},
    {"right/add_by_blocks", {"add is right at its one size, 100", "written for blocks of 1."}},
    {"right/sum_atomic",
     {"is right at every size", "which is zeroed first", "times as long as CUB"}},
    {"right/sum_dynamic_shared",
     {"is right at every size", "one partial sum for each block", "for every 2 elements"}},
    {"right/sum_template",
     {"block_sum<float, 256u> is right at every size", "written for blocks of 256."}},
    {"right/sum_one_block",
     {"is right for as many elements as one block takes", "first element of `data`"}},
    {"right/dot_fixed_block", {"is right at its one size, 20000", "written for blocks of 128."}},
    {"right/dot3_products", {"triple_dot is right at every size", "still to be added up"}},
    {"wrong/length_by_reference",
     {"length_by_reference.cu:19", "`length` is a reference to a variable in host memory"},
     true},
    {"wrong/host_pointer", {"`b` is an address in host memory", "vectorAdd is right"}, true},
    {"wrong/never_launched",
     {"The program is wrong. It never launches vectorAdd", "vectorAdd is right"}},
    {"wrong/block_too_large",
     {"vectorAdd never ran", "2048 threads per block", "vectorAdd is right"}},
    {"wrong/length_never_allocated",
     {"cudaMemcpy at length_never_allocated.cu:19 failed", "no memory was ever allocated",
      "add is right"}},
    {"wrong/grid_rounded_down", {"wrong as the program launches it", "covers only 768 elements"}},
    {"wrong/no_block_index", {"wrong as the program launches it", "never reads blockIdx"}},
    {"wrong/dot3_out_of_bounds", {"dot3 is wrong at every size", "may read out of bounds"}},
    {"wrong/no_bounds_check", {"add is wrong from 1 element on", "wrote outside the output"}},
    {"wrong/sum_without_atomic", {"sum is wrong", "without atomicAdd"}},
    {"wrong/sum_without_barrier", {"sum_shared is wrong", "without __syncthreads()"}},
};

// The files of bench/tests/try, each of which has a trait that is easy to misjudge.
struct HardFile {
  std::string file;
  int exit_code = 0;
  std::vector<std::string> phrases;
  std::string untrue = "is wrong";  // which the answer must not say
  bool needs_gpu = false;

  friend std::ostream& operator<<(std::ostream& out, const HardFile& each) {
    return out << each.file;
  }

  [[nodiscard]] std::string path() const {
    return source_dir() / "bench/tests/try" / (file + ".cu");
  }
};

inline const std::vector<HardFile> hard_files{
    {"count_is_a_side", 4, {"`n` may not be the number of elements", "--call overlay"}},
    {"header_not_installed", 0, {"add is right", "does not find torch/extension.h"}},
    {"last_barrier_missing", 3, {"The program is wrong", "Race reported"}, "Cannot tell", true},
    {"last_block_adds_stale_shared",
     3,
     {"must still write their places in shared memory"},
     "Cannot tell"},
    {"launched_with_ex", 0, {"add is right"}, "never launches"},
    {"managed_variable", 0, {"right as the program launches it"}, "host memory", true},
    {"maximum_named_reduce", 4, {"as a maximum does"}, "--op sum"},
    {"notebook_cell", 0, {"add is right"}},
    {"one_block_stores_by_block", 0, {"array_total is right at every size"}},
    {"race_in_a_timing_loop",
     3,
     {"The program is wrong", "Race reported"},
     "kernel smooth is right",
     true},
    {"race_other_name", 3, {"exercise3 is wrong", "without atomicAdd"}, "Cannot tell"},
    {"result_never_stored", 3, {"it stores nothing"}, "Cannot tell"},
    {"right_for_even_counts",
     0,
     {"sum is right as the program launches it", "wrong for a count of 1, 3"},
     "sum is wrong"},
    {"scratch_and_total",
     0,
     {"right as the program launches it", "`parts` is scratch"},
     "is wrong",
     true},
    {"second_pass_reads_unwritten",
     3,
     {"The program is wrong", "Uninitialized", "block_sum is right"},
     "block_sum is wrong",
     true},
    {"short_vector_other_name",
     3,
     {"The program is wrong", "has room for 1250 elements"},
     "kernel amplify is right",
     true},
    {"stopped_before_its_launch", 0, {"The program was stopped"}, "never launches"},
    {"stride_with_own_grid", 0, {"<<<4, 256>>>. That takes"}, "Its best block"},
    {"total_never_zeroed",
     3,
     {"before anything was put into `total`", "dot is right"},
     "dot is wrong"},
    {"tree_of_ten", 3, {"wrong as the program launches it", "power of two"}, "Cannot tell"},
    {"two_kernels_share_an_array", 4, {"add --call solve --op"}},
};

// On one line, however it was wrapped.
inline std::string unwrapped(const std::string& text) {
  std::istringstream words(text);
  std::string line;
  for (std::string word; words >> word;) line += word + ' ';
  return line;
}

inline void expect_answer(const Outcome& outcome, int exit_code,
                          const std::vector<std::string>& phrases) {
  EXPECT_EQ(outcome.exit_code, exit_code) << outcome.out << outcome.err;
  for (const std::string& phrase : phrases)
    EXPECT_THAT(unwrapped(outcome.out + outcome.err), ::testing::HasSubstr(phrase));
}

inline void expect_answer(const Outcome& outcome, const HardFile& hard) {
  expect_answer(outcome, hard.exit_code, hard.phrases);
  EXPECT_THAT(unwrapped(outcome.out), ::testing::Not(::testing::HasSubstr(hard.untrue)));
}

inline constexpr auto learner_name = [](const auto& each) -> std::string {
  return std::filesystem::path(each.param.file).filename();
};

}  // namespace warpgauge::testing
