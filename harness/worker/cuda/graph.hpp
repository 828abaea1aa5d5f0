// Work that is recorded as a CUDA graph.
#pragma once

#include <vector>

#include "worker/cuda/handles.hpp"
#include "worker/device.hpp"

namespace warpgauge {

// What `work` queues on the stream. Throws what `work` throws, or CudaError.
Graph record_graph(cudaStream_t stream, const Work& work);

// The rest throw CudaError.
GraphExec instantiate(const Graph& graph);
std::vector<cudaGraphNode_t> nodes_of(const Graph& graph, cudaGraphNodeType type);

// Tries the work, which may be anything that is legal on a stream.
Capture try_capture(cudaStream_t stream, const Work& work);

}  // namespace warpgauge
