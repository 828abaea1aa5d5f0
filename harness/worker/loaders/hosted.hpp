// Kernels that are functions of the program which hosts this worker, as Python does.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace warpgauge {

struct HostedKernel {
  std::string operation;
  std::string name;
  std::vector<Backend> backends;
  std::vector<std::string> types;        // empty for all that the operation has
  std::vector<std::string> lacks_types;  // which its library does not have
  bool deterministic = false;
  bool batch_invariant = false;
};

struct HostProgram {
  std::vector<HostedKernel> kernels;
  std::vector<std::string> sources;
  std::map<std::string, std::string> versions;
  std::string commit;
  // Queues one launch. The text is JSON, and is the same for launches on the same inputs:
  // {"kernel": 0, "backend": "cuda", "stream": 0, "scalars": {"eps": 1e-05}, "inputs": [A],
  // "output": A}, where each A is {"name": "x", "type": "f32", "shape": [2, 3], "data": 1024}. The
  // output's address comes apart, since a total has another for each launch.
  void (*launch)(const char* call, void* output) = nullptr;
  // Calls `hosted_return` for each result that launches have returned since the last time.
  void (*list_returned)() = nullptr;
};

// It has no kernels in a worker that is a program of its own.
HostProgram& host_program();

// From JSON with the keys of its first four fields.
HostProgram host_program_from_text(const std::string& text);

// Throws InputError for a kernel with an unknown operation or type.
void register_hosted_kernels();

// For the host's two functions, which cannot throw.
void hosted_fail(Status status, const std::string& reason);
void hosted_return(void* output, void* data);

}  // namespace warpgauge
