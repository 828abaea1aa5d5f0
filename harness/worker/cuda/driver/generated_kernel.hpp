// A kernel in PTX for the driver to compile, with its answer.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>

namespace warpgauge {

inline constexpr const char* generated_kernel_name = "chain";

struct GeneratedKernel {
  std::string ptx;       // its one parameter is the address of a word, which it replaces
  std::uint32_t answer;  // for a word of 0
};

// Each salt gives other code.
inline GeneratedKernel generate_kernel(std::uint32_t salt) {
  std::string steps;
  std::uint32_t word = 0;
  for (std::uint32_t step = 1; step <= 100; ++step) {
    steps += fmt::format(
        "  mad.lo.u32 %r0, %r0, 1664525, {};\n  shr.u32 %r1, %r0, 13;\n  xor.b32 %r0, %r0, %r1;\n",
        salt + step);
    word = word * 1664525U + salt + step;
    word ^= word >> 13U;
  }
  return {fmt::format(R"(.version 7.0
.target sm_50
.address_size 64
.visible .entry {}(.param .u64 word) {{
  .reg .b32 %r<2>;
  .reg .b64 %address;
  ld.param.u64 %address, [word];
  ld.u32 %r0, [%address];
{}  st.u32 [%address], %r0;
  ret;
}}
)",
                      generated_kernel_name, steps),
          word};
}

}  // namespace warpgauge
