// A kernel in a user's file, as the compiler and the source describe it.
#pragma once

#include <optional>
#include <warpgauge/types.hpp>

#include "launch/launch_rules.hpp"
#include "tryout/source/ptx.hpp"
#include "tryout/source/source.hpp"

namespace warpgauge {

struct Parameter {
  enum class Kind : std::uint8_t { value, pointer, reference };
  std::string name;          // "`n`", or "parameter 3" where the source does not say
  std::string type_name;     // of the value, or of what it points to
  std::optional<Type> type;  // an unsigned one stands as the signed
  bool is_unsigned = false;
  Kind kind = Kind::value;
  Access access;
};

struct FoundKernel {
  std::string name;       // "reduce<float, 256>"
  std::string base_name;  // "reduce"
  Entry entry;
  Behaviour behaviour;
  std::vector<Parameter> parameters;
  std::uint64_t registers = 0;
  std::uint64_t static_shared_bytes = 0;

  [[nodiscard]] Launch launch(const Dim3& grid, const Dim3& block,
                              std::uint64_t dynamic_shared_bytes = 0) const {
    return {.grid = grid,
            .block = block,
            .registers = registers,
            .static_shared_bytes = static_shared_bytes,
            .dynamic_shared_bytes = dynamic_shared_bytes,
            .launch_bound = entry.launch_bound};
  }

  // Whether a finding of compute-sanitizer is a fault. It only warns of a race within a warp, which
  // is excused where the code is written for warps in step, with volatile or __syncwarp().
  [[nodiscard]] bool is_fault(const std::string& finding) const;
};

// Those of CUB and Thrust are left out. `log` has the output of nvcc's --resource-usage.
std::vector<FoundKernel> find_kernels(const SourceFile& source, const std::string& ptx,
                                      const std::string& log);

}  // namespace warpgauge
