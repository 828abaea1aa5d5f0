// What a worker has worked out about the right results, in a form that it can hand on.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "warpgauge/general.hpp"

namespace warpgauge {

// A few numbers, whatever the size, so that one computation serves every case and round.
struct Expected {
  std::uint64_t seed = 0;  // of the input; not the one asked for if that gave too weak a total
  double high = 0;         // a single result is high + low, to more digits than one double has
  double low = 0;
  double magnitude = 0;    // the sum of the terms' sizes; for a fold, the largest or the result
  std::uint64_t hash = 0;  // of a vector result, correctly rounded

  [[nodiscard]] Exact value() const { return Exact{high} + low; }
};

// A vector that is not the correctly rounded one, and that was compared and found within its bound.
struct AcceptedVector {
  std::uint64_t hash = 0;
  double error = 0;
  double bound = 0;
};

// What results for one input are held to.
struct ExpectedResult {
  Expected expected;
  std::vector<AcceptedVector> accepted;
};

struct Reference {
  ExpectedResult exact;
  ExpectedResult random;
  ExpectedResult changed;  // of a vector result: the exact input with a few elements changed
};

// By operation, type and size, for one seed. Workers pass these on to later ones.
using References = std::map<std::string, Reference>;

}  // namespace warpgauge
