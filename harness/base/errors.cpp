#include "base/errors.hpp"

#include <algorithm>
#include <array>
#include <system_error>

namespace warpgauge {

ExitCode most_urgent(ExitCode first, ExitCode second) {
  // A code that is not listed is a signal's, which outranks them all.
  constexpr std::array rising{ExitCode::fine,    ExitCode::no_verdict, ExitCode::regression,
                              ExitCode::failure, ExitCode::no_gpu,     ExitCode::bad_input};
  return std::ranges::find(rising, first) < std::ranges::find(rising, second) ? second : first;
}

std::string system_message(int error_number) {
  return std::generic_category().message(error_number);
}

}  // namespace warpgauge
