#include "launch/capability.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "launch/gpu_models.hpp"

namespace warpgauge {
namespace {

constexpr std::uint64_t kibi = 1024;

// The limits that differ within a generation; `limits_of` derives the others from the major.
struct Row {
  Capability capability;
  std::uint64_t threads_per_sm;
  std::uint64_t blocks_per_sm;
  std::uint64_t kibi_registers_per_sm;
  std::uint64_t kibi_registers_per_block;
  std::uint64_t registers_per_thread;
  std::uint64_t shared_kib_per_block;  // with the opt-in, where there is one
  std::uint64_t shared_kib_per_sm;
  int first_toolkit;
  int last_toolkit;  // 0 while current toolkits build for it
};

// clang-format off
constexpr auto table = std::to_array<Row>({
    //        threads blocks  registers        shared KiB  toolkits
    //        /SM     /SM     /SM /block /thr  /block /SM  first  last
    {{1, 0},   768,    8,       8,   8,  124,   16,   16,  1000,  6000},
    {{1, 1},   768,    8,       8,   8,  124,   16,   16,  1010,  6050},
    {{1, 2},  1024,    8,      16,  16,  124,   16,   16,  2000,  6050},
    {{1, 3},  1024,    8,      16,  16,  124,   16,   16,  2000,  6050},
    {{2, 0},  1536,    8,      32,  32,   63,   48,   48,  3000,  8000},
    {{2, 1},  1536,    8,      32,  32,   63,   48,   48,  3020,  8000},
    {{3, 0},  2048,   16,      64,  64,   63,   48,   48,  4020, 10020},
    {{3, 2},  2048,   16,      64,  32,  255,   48,   48,  6000, 10020},
    {{3, 5},  2048,   16,      64,  64,  255,   48,   48,  5000, 11080},
    {{3, 7},  2048,   16,     128,  64,  255,   48,  112,  6050, 11080},
    {{5, 0},  2048,   32,      64,  64,  255,   48,   64,  6000, 12090},
    {{5, 2},  2048,   32,      64,  64,  255,   48,   96,  6050, 12090},
    {{5, 3},  2048,   32,      64,  32,  255,   48,   64,  7000, 12090},
    {{6, 0},  2048,   32,      64,  64,  255,   48,   64,  8000, 12090},
    {{6, 1},  2048,   32,      64,  64,  255,   48,   96,  8000, 12090},
    {{6, 2},  2048,   32,      64,  32,  255,   48,   64,  8000, 12090},
    {{7, 0},  2048,   32,      64,  64,  255,   96,   96,  9000, 12090},
    {{7, 2},  2048,   32,      64,  64,  255,   96,   96,  9010, 12090},
    {{7, 5},  1024,   16,      64,  64,  255,   64,   64, 10000,     0},
    {{8, 0},  2048,   32,      64,  64,  255,  163,  164, 11000,     0},
    {{8, 6},  1536,   16,      64,  64,  255,   99,  100, 11010,     0},
    {{8, 7},  1536,   16,      64,  64,  255,  163,  164, 11040,     0},
    {{8, 8},  1536,   16,      64,  64,  255,   99,  100, 13000,     0},
    {{8, 9},  1536,   24,      64,  64,  255,   99,  100, 11080,     0},
    {{9, 0},  2048,   32,      64,  64,  255,  227,  228, 11080,     0},
    {{10, 0}, 2048,   32,      64,  64,  255,  227,  228, 12080,     0},
    {{10, 1}, 1536,   24,      64,  64,  255,  227,  228, 12080, 12090},  // CUDA 13 calls it 11.0
    {{10, 3}, 2048,   32,      64,  64,  255,  227,  228, 12090,     0},
    {{11, 0}, 1536,   24,      64,  64,  255,  227,  228, 13000,     0},
    {{12, 0}, 1536,   24,      64,  64,  255,   99,  100, 12080,     0},
    {{12, 1}, 1536,   24,      64,  64,  255,   99,  100, 12090,     0},
});
// clang-format on

const Row* find_row(Capability capability) {
  const auto* row = std::ranges::find(table, capability, &Row::capability);
  return row == table.end() ? nullptr : row;
}

}  // namespace

Capability parse_capability(std::string_view text, std::string_view what) {
  if (const std::optional<GpuModel> model = find_gpu_model(text)) return model->capability;
  std::string digits = lowercase(trim(text));
  for (const std::string_view prefix : {"sm_", "sm", "compute_"}) {
    if (digits.starts_with(prefix)) digits.erase(0, prefix.size());
  }
  if (digits.ends_with('a') || digits.ends_with('f')) digits.pop_back();
  if (digits.size() >= 3 && digits[digits.size() - 2] == '.') digits.erase(digits.size() - 2, 1);
  if (digits.size() < 2 || digits.size() > 3 || digits.front() == '0' ||
      digits.find_first_not_of("0123456789") != std::string::npos) {
    throw InputError(fmt::format(
        "{}: '{}' is neither a compute capability nor a GPU in the table of families. Write it "
        "like 8.6, sm_86 or H100; "
        "nvidia-smi --query-gpu=compute_cap --format=csv prints yours.",
        what, printable(text)));
  }
  const int number = std::stoi(digits);
  return {number / 10, number % 10};
}

std::string capability_name(Capability capability) {
  return fmt::format("{}.{}", capability.major, capability.minor);
}

DeviceLimits limits_of(Capability capability) {
  const Row* row = find_row(capability);
  if (row == nullptr) {
    throw InputError(fmt::format(
        "compute capability {} is not in the table. The known ones are {}.",
        capability_name(capability), join(mapped(known_capabilities(), capability_name), ", ")));
  }
  const int major = capability.major;
  const std::uint64_t threads = major == 1 ? 512 : 1024;
  return {
      .capability = capability,
      .max_threads_per_block = threads,
      .max_block = {threads, threads, 64},
      .max_grid = {major < 3 ? 65535U : 2147483647U, 65535, major == 1 ? 1U : 65535U},
      .max_threads_per_sm = row->threads_per_sm,
      .max_blocks_per_sm = row->blocks_per_sm,
      .registers_per_sm = row->kibi_registers_per_sm * kibi,
      .registers_per_block = row->kibi_registers_per_block * kibi,
      .registers_per_thread = row->registers_per_thread,
      .shared_bytes_per_block = std::min<std::uint64_t>(row->shared_kib_per_block, 48) * kibi,
      .shared_bytes_per_block_opt_in = row->shared_kib_per_block * kibi,
      .shared_bytes_per_sm = row->shared_kib_per_sm * kibi,
      .reserved_shared_bytes_per_block = major >= 8 ? kibi : 0,
      .has_double = capability >= Capability{1, 3},
  };
}

std::vector<Capability> known_capabilities() { return mapped(table, &Row::capability); }

int first_toolkit(Capability capability) {
  const Row* row = find_row(capability);
  return row == nullptr ? 0 : row->first_toolkit;
}

bool is_tegra(Capability capability) {
  constexpr auto tegras =
      std::to_array<Capability>({{3, 2}, {5, 3}, {6, 2}, {7, 2}, {8, 7}, {10, 1}});
  return std::ranges::count(tegras, capability) > 0;
}

std::optional<int> last_toolkit(Capability capability) {
  const Row* row = find_row(capability);
  if (row == nullptr || row->last_toolkit == 0) return std::nullopt;
  return row->last_toolkit;
}

}  // namespace warpgauge
