// Inputs in which a few elements decide the result. Among millions of random elements, a lost one
// or a narrowed one hides within the error bound.
#pragma once

#include <string>
#include <vector>

#include "worker/reference/reference.hpp"

namespace warpgauge {

struct Probe {
  Workload workload;
  std::uint64_t depth = 0;  // for its error bound
};

// `like` gives the operation, the type, the size and the seed, and `depth` is the kernel's own.
std::vector<Probe> reduction_probes(const Workload& like, std::uint64_t depth);

// `like` with a few seeded elements changed.
Workload with_few_changed(Workload like, std::uint64_t seed);

// A probe for each way to plant each value that leaves the operation a defined result.
std::vector<Probe> value_probes(const Workload& like, std::uint64_t depth,
                                const std::vector<double>& values);

// Of an element type. An integer has no subnormals, and gives none.
std::vector<double> subnormal_values(Type type);
// With `factors`, so many of them multiply without overflow in the type's accumulator.
std::vector<double> large_values(Type type, int factors = 1);

// "Input of 0, but 1.333 at index 5, 77"
std::string describe(const Probe& probe);

}  // namespace warpgauge
