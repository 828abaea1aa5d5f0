#include "worker/cuda/graph.hpp"

#include <algorithm>
#include <array>

#include "worker/cuda/fault.hpp"
#include "worker/cuda/plain/module.hpp"
#include "worker/loaders/hosted.hpp"

namespace warpgauge {
namespace {

bool is_hosted() { return !host_program().kernels.empty(); }

// None, if a kernel belongs to another library and cannot be asked about.
std::vector<Pass> passes_of(const Graph& graph) {
  std::vector<Pass> passes;
  for (cudaGraphNode_t node : nodes_of(graph, cudaGraphNodeTypeKernel)) {
    cudaKernelNodeParams launch{};
    cudaFuncAttributes attributes{};
    if (cudaGraphKernelNodeGetParams(node, &launch) != cudaSuccess ||
        cudaFuncGetAttributes(&attributes, launch.func) != cudaSuccess) {
      cudaGetLastError();
      const std::optional<Pass> pass = is_hosted() ? pass_by_driver(node) : std::nullopt;
      if (!pass) return {};
      passes.push_back(*pass);
      continue;
    }
    passes.push_back({launch.func,
                      {launch.gridDim.x, launch.gridDim.y, launch.gridDim.z},
                      {launch.blockDim.x, launch.blockDim.y, launch.blockDim.z},
                      launch.sharedMemBytes});
  }
  return passes;
}

// A stream reads pageable memory at once, and a graph when the variable may be gone.
bool copies_pageable_memory(cudaGraphNode_t node) {
  cudaMemcpy3DParms copy{};
  check_cuda(cudaGraphMemcpyNodeGetParams(node, &copy));
  return std::ranges::any_of(std::array{copy.srcPtr.ptr, copy.dstPtr.ptr}, [](void* address) {
    cudaPointerAttributes attributes{};
    return cudaPointerGetAttributes(&attributes, address) != cudaSuccess ||
           attributes.type == cudaMemoryTypeUnregistered;
  });
}

bool has_l2_window(cudaGraphNode_t kernel) {
  cudaKernelNodeAttrValue value{};
  return cudaGraphKernelNodeGetAttribute(kernel, cudaKernelNodeAttributeAccessPolicyWindow,
                                         &value) == cudaSuccess &&
         value.accessPolicyWindow.num_bytes > 0;
}

}  // namespace

Graph record_graph(cudaStream_t stream, const Work& work) {
  // A tensor library's allocator may grow while it is captured, and keeps what it is given back.
  check_cuda(cudaStreamBeginCapture(
      stream, is_hosted() ? cudaStreamCaptureModeRelaxed : cudaStreamCaptureModeThreadLocal));
  std::exception_ptr error;
  try {
    work();
  } catch (...) {
    error = std::current_exception();
  }
  cudaGraph_t made = nullptr;
  const cudaError_t status = cudaStreamEndCapture(stream, &made);
  Graph graph(made);
  if (error) std::rethrow_exception(error);
  check_cuda(status);
  return graph;
}

GraphExec instantiate(const Graph& graph) {
  cudaGraphExec_t made = nullptr;
  check_cuda(cudaGraphInstantiate(&made, graph.get(), 0));
  return GraphExec(made);
}

std::vector<cudaGraphNode_t> nodes_of(const Graph& graph, cudaGraphNodeType type) {
  std::size_t count = 0;
  check_cuda(cudaGraphGetNodes(graph.get(), nullptr, &count));
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) check_cuda(cudaGraphGetNodes(graph.get(), nodes.data(), &count));
  std::erase_if(nodes, [&](cudaGraphNode_t node) {
    cudaGraphNodeType own{};
    check_cuda(cudaGraphNodeGetType(node, &own));
    return own != type;
  });
  return nodes;
}

Capture try_capture(cudaStream_t stream, const Work& work) {
  Capture capture;
  try {
    const Graph graph = record_graph(stream, [&] {
      work();
      check_cuda(cudaGetLastError());
    });
    std::size_t nodes = 0;
    check_cuda(cudaGraphGetNodes(graph.get(), nullptr, &nodes));
    const std::vector<cudaGraphNode_t> kernels = nodes_of(graph, cudaGraphNodeTypeKernel);
    capture = {.passes = passes_of(graph),
               .strayed = nodes == 0,
               .pins = std::ranges::any_of(kernels, has_l2_window)};
    if (!capture.pins &&
        std::ranges::none_of(nodes_of(graph, cudaGraphNodeTypeMemcpy), copies_pageable_memory)) {
      capture.replay = [stream, exec = std::shared_ptr<CUgraphExec_st>(instantiate(graph))] {
        check_cuda(cudaGraphLaunch(exec.get(), stream));
      };
    }
  } catch (const CudaError& error) {
    capture.strayed = error.code() == cudaErrorStreamCaptureIsolation;
  } catch (...) {  // NOLINT(bugprone-empty-catch): a real fault shows again on the stream
  }
  cudaGetLastError();
  require_cuda(cudaDeviceSynchronize());
  return capture;
}

}  // namespace warpgauge
