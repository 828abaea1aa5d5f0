// The fixture for tests that run on the CPU device and on a GPU alike.
#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <string>
#include <vector>

#include "worker/measure_case.hpp"

namespace warpgauge::testing {

struct Subject {
  Backend backend = Backend::cpu;
  Device* (*device)() = nullptr;  // null without a GPU
  Kernel (*mutant)(const std::string& op, Type type) = nullptr;
  Kernel (*row_mutant)(const std::string& op, Type type) = nullptr;
};

inline std::ostream& operator<<(std::ostream& out, const Subject& subject) {
  return out << name_of(subject.backend);
}

// An input: `fill` in every element, then `tail` over the last ones.
struct Vector {
  double fill = 0;
  std::vector<double> tail;
};

class OnDevice : public ::testing::TestWithParam<Subject> {
 protected:
  void SetUp() override {
    if (GetParam().device() == nullptr) GTEST_SKIP() << "no GPU";
  }

  static Device& device() { return *GetParam().device(); }
  static bool on_gpu() { return GetParam().backend == Backend::cuda; }

  // A case for each variant of the operation that can run here, and for each block that it takes.
  static std::vector<CaseId> cases(const std::string& op, Type type, std::uint64_t size,
                                   const std::vector<std::uint64_t>& blocks = {256, automatic});

  // One launch on inputs of the test's own. A reduction gives one value.
  static std::vector<Exact> compute(const CaseId& id, const std::vector<Vector>& inputs,
                                    bool in_place = false);

  // The harness's whole path, with the fewest samples.
  CaseResult measure(const CaseId& id, const MeasureSettings& settings = {.seed = 1});
  CaseResult measure(const Kernel& kernel, const CaseId& id,
                     const MeasureSettings& settings = {.seed = 1});

  static void expect_ok(const CaseResult& result);

  // Expects every variant's total to be `total`.
  static void expect_total(const std::vector<CaseId>& ids, const std::vector<Vector>& inputs,
                           Exact total);

 private:
  std::map<std::uint64_t, References> references_;  // by seed
};

// Tests that one timer is enough for.
class Rows : public OnDevice {};

}  // namespace warpgauge::testing
