// Launches, events and graphs. Each kernel's answer depends on all that ran before it.
#include <algorithm>
#include <array>

#include "worker/cuda/driver/costs.hpp"
#include "worker/cuda/handles.hpp"

namespace warpgauge {
namespace {

using Word = std::uint32_t;

__host__ __device__ void step(const Word* from, Word count, Word* to, Word salt) {
  Word total = 0;
  for (Word index = 0; index < count; ++index) total += from[index];
  *to = (total ^ (total >> 13U)) * 1664525U + salt;
}

__global__ void step_kernel(const Word* from, Word count, Word* to, Word salt) {
  step(from, count, to, salt);
}

constexpr Word branches = 8;
constexpr Word branch_length = 4;

// Words on the GPU, and a copy on which the host takes the same steps.
class Words {
 public:
  explicit Words(cudaStream_t stream) : stream_(stream) {
    check_cuda(cudaMemsetAsync(device(), 0, sizeof host_, stream));
  }

  [[nodiscard]] Word* device() const { return device_.get(); }
  [[nodiscard]] Word* host() { return host_.data(); }

  void require_equal(const char* otherwise) const {
    check_cuda(cudaGetLastError());
    require_result(word_at(device(), stream_) == host_[0], otherwise);
  }

 private:
  cudaStream_t stream_;
  std::array<Word, 1 + branches> host_{};
  DeviceMemory<Word> device_ = make_device_memory<Word>(1 + branches);
};

// The first word fans out into a chain for each of the others, and their ends are joined in it.
// `add(after, from, count, to, salt)` takes one step, and returns what later ones are to wait for.
template <typename Node, typename Add>
void take_graph_steps(Word* words, const Add& add) {
  const Node root = add(std::vector<Node>(), words, 1, words, 1);
  std::vector<Node> ends;
  for (Word branch = 1; branch <= branches; ++branch) {
    Node last = root;
    for (Word link = 0; link < branch_length; ++link)
      last = add(std::vector{last}, words + (link == 0 ? 0 : branch), 1, words + branch, branch);
    ends.push_back(last);
  }
  add(ends, words + 1, branches, words, 2);
}

GraphExec build_graph(Word* words) {
  cudaGraph_t made = nullptr;
  check_cuda(cudaGraphCreate(&made, 0));
  const Graph graph(made);
  take_graph_steps<cudaGraphNode_t>(words, [&](const std::vector<cudaGraphNode_t>& after,
                                               const Word* from, Word count, Word* to, Word salt) {
    std::array<void*, 4> arguments{static_cast<void*>(&from), &count, static_cast<void*>(&to),
                                   &salt};
    cudaKernelNodeParams launch{};
    launch.func = reinterpret_cast<void*>(step_kernel);
    launch.gridDim = launch.blockDim = dim3(1);
    launch.kernelParams = arguments.data();
    cudaGraphNode_t node = nullptr;
    check_cuda(cudaGraphAddKernelNode(&node, made, after.data(), after.size(), &launch));
    return node;
  });
  cudaGraphExec_t ready = nullptr;
  check_cuda(cudaGraphInstantiate(&ready, made, 0));
  return GraphExec(ready);
}

void follow_graph(Word* words) {
  take_graph_steps<int>(words, [](const std::vector<int>& /*after*/, const Word* from, Word count,
                                  Word* to, Word salt) {
    step(from, count, to, salt);
    return 0;
  });
}

}  // namespace

Samples time_launches(const CostSetting& setting) {
  const bool waits = setting.cost.task == DriverTask::launch_wait;
  const std::uint64_t calls = waits ? 20 : 100;
  Words words(setting.stream);
  const auto call = [&] {
    step_kernel<<<1, 1, 0, setting.stream>>>(words.device(), 1, words.device(), 1);
    if (waits) check_cuda(cudaStreamSynchronize(setting.stream));
  };
  const auto check = [&] {
    for (std::uint64_t count = 0; count < calls; ++count) step(words.host(), 1, words.host(), 1);
    words.require_equal("A launch was lost, repeated or out of order.");
  };
  return sample_cost({call, check, calls}, setting.sample_ms);
}

Samples time_events(const CostSetting& setting) {
  const Event first = make_event();
  const Event last = make_event();
  const auto call = [&] {
    check_cuda(cudaEventRecord(last.get(), setting.stream));
    check_cuda(cudaEventSynchronize(last.get()));
  };
  const auto check = [&] {
    float elapsed_ms = 0;
    check_cuda(cudaEventElapsedTime(&elapsed_ms, first.get(), last.get()));
    require_result(elapsed_ms > 0, "An event is no later than one that was recorded before it.");
  };
  const auto prepare = [&] { check_cuda(cudaEventRecord(first.get(), setting.stream)); };
  return sample_cost({call, check, 20, prepare}, setting.sample_ms);
}

Samples time_graphs(const CostSetting& setting) {
  const DriverTask task = setting.cost.task;
  const bool builds = task == DriverTask::graph_build;
  const std::uint64_t calls = builds ? 1 : 8;
  Words words(setting.stream);
  GraphExec graph = builds ? nullptr : build_graph(words.device());
  const auto launch = [&] {
    check_cuda(cudaGraphLaunch(graph.get(), setting.stream));
    if (task == DriverTask::graph_replay) check_cuda(cudaStreamSynchronize(setting.stream));
  };
  const auto build = [&] { graph = build_graph(words.device()); };
  const auto check = [&] {
    if (builds) launch();
    for (std::uint64_t count = 0; count < calls; ++count) follow_graph(words.host());
    words.require_equal("The graph's answer is wrong: a node was lost, or ran out of order.");
    if (builds) graph.reset();
  };
  return sample_cost({builds ? Work(build) : Work(launch), check, calls}, setting.sample_ms);
}

double graph_bytes(cudaStream_t stream) {
  constexpr int count = 256;  // the driver takes memory in steps of megabytes
  const Words words(stream);
  const auto free_bytes = [&] {
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaStreamSynchronize(stream));
    check_cuda(cudaMemGetInfo(&free, &total));
    return static_cast<double>(free);
  };
  std::vector<GraphExec> graphs;
  const double before = free_bytes();
  while (graphs.size() < count)
    check_cuda(cudaGraphUpload(graphs.emplace_back(build_graph(words.device())).get(), stream));
  return std::max(before - free_bytes(), 0.0) / count;
}

}  // namespace warpgauge
