// Runs the PTX of simple kernels on the CPU. A thread runs until it must wait, as for a load, so a
// missing barrier or atomic gives a wrong result.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace emulator {

enum class Op : std::uint8_t {
  mov,
  cvt,
  ld,
  st,
  atom,
  add,
  sub,
  mul,
  mad,
  div,
  rem,
  min,
  max,
  neg,
  shl,
  shr,
  bit_and,
  bit_or,
  bit_xor,
  bit_not,
  bfi,
  setp,
  selp,
  shfl,
  bra,
  bar,
  nothing,
  ret
};

struct Scalar {
  char kind = 'b';  // or s, u, f
  unsigned bits = 64;
};

// Operands are registers; a constant has one of its own.
struct Instruction {
  Op op = Op::nothing;
  Scalar type;
  Scalar source_type;  // of a conversion
  std::string mode;    // "lt", "wide", "down", "shared" and the like
  bool yields = false;
  std::size_t guard = 0;
  bool guard_is = true;
  std::vector<std::size_t> operands;  // an address comes last
  std::int64_t offset = 0;            // of the address, or the target of a branch
};

// The first registers.
enum Special : std::uint8_t { always, thread_x, threads_x, block_x, blocks_x };

struct Kernel {
  std::vector<Instruction> code;
  std::vector<std::uint64_t> registers{1, 0, 0, 0, 0};
  std::vector<std::size_t> parameter_bytes;
  std::size_t static_shared_bytes = 0;
};

// Throws std::runtime_error for what it does not know.
Kernel decode(const std::string& ptx_file, const std::string& symbol);

struct IllegalAddress : std::runtime_error {
  IllegalAddress() : std::runtime_error("an illegal address") {}
};

struct Launch {
  std::uint64_t grid = 1;
  std::uint64_t block = 1;
  std::uint64_t shared_bytes = 0;
  void** arguments = nullptr;
  std::function<std::byte*(std::uint64_t)> memory_at;  // may throw IllegalAddress
};

void run(const Kernel& kernel, const Launch& launch);

}  // namespace emulator
