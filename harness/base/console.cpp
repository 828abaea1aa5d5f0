#include "base/console.hpp"

#include <unistd.h>

#include <cerrno>
#include <tuple>

#include "base/errors.hpp"
#include "base/files.hpp"

namespace warpgauge {

void write_result(const std::string& path, std::string_view text, bool must_arrive) {
  if (!path.empty() && path != "-") {
    require_no_input(path);
    write_file(path, text);
  } else if (!write_all(STDOUT_FILENO, text) &&
             (errno != EPIPE || must_arrive)) {  // `| head` is no error
    throw InputError("cannot write to standard output: " + system_message(errno));
  }
}

void inform(std::string_view message) {
  // There is nowhere left to report a failure to write to stderr.
  std::ignore = write_all(STDERR_FILENO, std::string(message) + '\n');
}

void warn(std::string_view message) { inform("warning: " + std::string(message)); }

}  // namespace warpgauge
