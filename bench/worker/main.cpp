// A worker: the process that holds the kernels. `warpgauge` starts it, and it answers one request.
#include <fcntl.h>

#include <cerrno>
#include <cstdio>
#include <string_view>
#include <system_error>
#include <tuple>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "worker/serve.hpp"

int main(int argc, char** argv) {
  using namespace warpgauge;
  if (argc != 2 || std::string_view(argv[1]) != serve_argument ||
      ::fcntl(message_descriptor, F_SETFD, FD_CLOEXEC) != 0) {
    std::fprintf(stderr, "This is a warpgauge worker. Use it through: warpgauge run --worker %s\n",
                 argv[0]);
    return static_cast<int>(ExitCode::bad_input);
  }
  try {
    const Request request = request_from_text(read_all(request_descriptor, "the request"));
    serve(request, [](const Message& message) {
      if (!write_all(message_descriptor, message_to_line(message))) {
        throw std::system_error(errno, std::generic_category(), "cannot send a message");
      }
    });
    return 0;
  } catch (const std::exception& error) {
    std::ignore = write_all(message_descriptor, message_to_line({.error = error.what()}));
    return static_cast<int>(ExitCode::failure);
  }
}
