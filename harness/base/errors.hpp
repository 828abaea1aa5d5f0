// Exit codes, and the exceptions that carry one to `main`.
#pragma once

#include <stdexcept>
#include <string>

namespace warpgauge {

enum class ExitCode : int {
  fine = 0,
  regression = 1,  // for `check`, an illegal launch
  bad_input = 2,
  failure = 3,
  no_verdict = 4,
  no_gpu = 5,
};

// The code that stands when both apply: 3 before 1, and 1 before 4.
ExitCode most_urgent(ExitCode first, ExitCode second);

inline ExitCode interrupted_by(int signal_number) {
  return static_cast<ExitCode>(128 + signal_number);
}

// A failure whose message names the thing, the limit and the remedy, ready for the user.
class Error : public std::runtime_error {
 public:
  Error(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

// Bad usage, unreadable input or unwritable output.
class InputError : public Error {
 public:
  explicit InputError(const std::string& message) : Error(ExitCode::bad_input, message) {}
};

// The system's words for an `errno` value.
std::string system_message(int error_number);

}  // namespace warpgauge
