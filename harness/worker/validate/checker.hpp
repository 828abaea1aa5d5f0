// All that differs between the forms of operation: their buffers, their inputs, and what is right.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "worker/reference/arrays.hpp"
#include "worker/validate/buffers.hpp"
#include "worker/validate/trial.hpp"

namespace warpgauge {

struct Validation {
  std::string failure;            // empty when all is right
  bool wrote_too_little = false;  // only part of a result
  double error = 0;
  double bound = 0;
  std::uint64_t hash = 0;
  bool same_every_launch = true;
  bool is_unexplained_nan = false;
  bool is_unwritten = false;
};

// One input, and the judge of what launches on it leave in the outputs.
struct Check {
  std::string description;
  std::vector<InputData> inputs;
  std::function<Validation(const CaseBuffers&)> judge;
  // If there are any, the outputs stay as the last launch left them, except at these places.
  Places spoiled{};
};

// It must outlive its checks.
class Checker {
 public:
  Checker() = default;
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;
  virtual ~Checker() = default;

  [[nodiscard]] virtual std::vector<BufferSpec> buffers() const = 0;

  // An input whose result needs no rounding, and the one that is timed.
  virtual Check exact() = 0;
  virtual Check random() = 0;
  // Inputs in which a few elements decide the result. They follow a launch on the exact input.
  virtual std::vector<Check> probes() = 0;
  // Each value in a background of `zero`, wherever that has a defined result. The last check has it
  // in the last element.
  virtual std::vector<Check> planted(const std::vector<double>& values, double zero) = 0;
};

// Of an elementwise operation, a sum or a fold. It compares hashes, and so is cheap at any size.
std::unique_ptr<Checker> short_checker(const Trial& trial);

// Of a general operation. It runs the reference over whole arrays.
std::unique_ptr<Checker> general_checker(const Trial& trial);

// Of a row operation. The CPU works out a few distinct rows, and the device holds every element to
// its row's ranges.
std::unique_ptr<Checker> row_checker(const Trial& trial);

// Inputs for a row operation in which every row differs, from distinct row number `first` on, and
// whose results show the order of their additions.
std::vector<InputData> order_sensitive_rows(const Trial& trial, std::uint64_t first);

// Whichever of those suits the operation.
std::unique_ptr<Checker> checker_for(const Trial& trial);

// A trial's buffers, with the scratch prepared.
CaseBuffers prepared_buffers(const Trial& trial, const Checker& checker,
                             const BufferLayout& layout);

// Gives a kernel that compiles or tunes itself the launches for that. Its inputs are loaded.
void let_compile(const Trial& trial, CaseBuffers& buffers, int launches);

// Puts the results that launches have returned into the outputs, or else only poisons them.
void take_returned(const Trial& trial, const CaseBuffers& buffers, bool keeps = true);

// For operations with named buffers.
std::vector<BufferSpec> specs_of(std::span<const ArrayShape> shapes);

// " at y[5]", and for an element of a matrix " at y[row 2, column 5]".
std::string place_in(const Trial& trial, const ArrayShape& shape, std::uint64_t index);

// Runs `judge` only for outputs that have not passed before, in this or an earlier worker.
Validation judge_once(const Trial& trial, const CaseBuffers& buffers, const std::string& input,
                      const std::function<Validation()>& judge);

// Runs an operation's own code on the CPU, outside the kernel's time limit and not at its risk.
void run_reference(const Trial& trial, const Work& work);

// `output` has the poison as its content, and `place` is such as " at index 5".
Validation failure_of(const Deviation& deviation, const BufferRegion& output,
                      std::string_view place);

}  // namespace warpgauge
