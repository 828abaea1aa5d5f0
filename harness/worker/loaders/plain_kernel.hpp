// Fits plain kernels, compiled apart from the worker, to the kernel contract.
#pragma once

#include <memory>
#include <string>
#include <warpgauge/kernel.hpp>

namespace warpgauge {

// A file of compiled kernels, which is loaded when one is first asked for. The work goes to the
// call's stream.
class Module {
 public:
  static constexpr std::uint64_t spare_bytes = 4096;

  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  virtual ~Module() = default;

  virtual const void* function(const std::string& symbol) = 0;
  virtual void launch(const Call& call, const Pass& pass, void** arguments, bool cooperative) = 0;
  virtual void zero(const Call& call, void* to, std::uint64_t size_bytes) = 0;
  // Done on return.
  virtual void store(const Call& call, void* to, std::uint64_t word) = 0;
  // Into the call's output, which has the values' type.
  virtual void add_up(const Call& call, Type type, const void* values, std::uint64_t count,
                      void* spare) = 0;
};

using OpenModule = std::shared_ptr<Module> (*)(const std::string& file);

// Registers the kernels that the environment's Bindings name, if there are any.
void register_plain_kernels(OpenModule open);

}  // namespace warpgauge
