// Step 4: mailboxes in place of the ticket.
//
// A block posts its sum and a "full" mark as one 64-bit word, which arrives whole. So the block
// that collects the sums needs no fence and no atomic: when it sees the mark, it has the sum.
#include "common/block_sum.cuh"
#include "common/pack.cuh"
#include "common/resident_grid.hpp"

namespace warpgauge {
namespace {

constexpr std::uint64_t full_mark = 1ULL << 32U;

// The grid has one block more than there are `readers`. `packs` is 0 if `x` is not aligned.
__global__ void mailbox_sum(const float* x, std::uint64_t packs, std::uint64_t size,
                            unsigned readers, volatile std::uint64_t* mailboxes, float* total) {
  float sum = 0;
  if (blockIdx.x < readers) {
    const std::uint64_t threads = std::uint64_t{readers} * blockDim.x;
    for (std::uint64_t i = thread_index(); i < packs; i += threads) {
      const float4 pack = reinterpret_cast<const float4*>(x)[i];
      sum += pack.x + pack.y + pack.z + pack.w;
    }
    for (std::uint64_t i = 4 * packs + thread_index(); i < size; i += threads) sum += x[i];
    sum = block_sum<0>(sum);
    if (threadIdx.x == 0) mailboxes[blockIdx.x] = full_mark | __float_as_uint(sum);
    return;
  }

  for (unsigned reader = threadIdx.x; reader < readers; reader += blockDim.x) {
    std::uint64_t word = 0;
    while (word < full_mark) word = mailboxes[reader];
    mailboxes[reader] = 0;  // ready for the next launch
    sum += __uint_as_float(static_cast<unsigned>(word));
  }
  sum = block_sum<0>(sum);
  if (threadIdx.x == 0) *total = sum;
}

template <typename T>
struct MailboxSum {
  static Plan plan(const Problem& problem) {
    const std::uint64_t readers = resident_grid(problem, ceil_div(problem.size, 4));
    return {.passes = {pass_of(mailbox_sum, readers + 1, problem.block)},
            .scratch_bytes = readers * sizeof(std::uint64_t),
            .depth = ceil_div(problem.size, readers * problem.block) + 4 +
                     ceil_div(readers, problem.block) + 2 * std::uint64_t{deepest_block_sum}};
  }

  static void prepare(const Call& call) {
    check_cuda(cudaMemsetAsync(call.scratch_data, 0, call.plan.scratch_bytes, stream_of(call)));
  }

  static void enqueue(const Call& call) {
    const std::uint64_t size = call.problem.size;
    launch(call, 0, mailbox_sum, call.input<T>(0), inputs_are_aligned(call, 16) ? size / 4 : 0,
           size, call.plan.passes[0].grid.x - 1, call.scratch<std::uint64_t>(), call.output<T>());
  }
};

const CudaVariant<MailboxSum, float> mailbox(
    {.operation = "sum", .name = "mailbox", .deterministic = true, .extra = true});

}  // namespace
}  // namespace warpgauge
