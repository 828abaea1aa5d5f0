// A worker as a shared library, which Python loads with ctypes.
#include <array>
#include <string>

#include "protocol/protocol.hpp"
#include "worker/loaders/hosted.hpp"

namespace warpgauge {

int worker_main(int argc, char** argv);
extern const char* const worker_commit = "";
extern const char* const worker_build_type = WARPGAUGE_BUILD_TYPE;

}  // namespace warpgauge

extern "C" {

// Answers the request as a worker does, and returns its exit code. The arguments are the parts of a
// HostProgram.
int warpgauge_serve(const char* description, void (*launch)(const char*, void*),
                    void (*list_returned)()) {
  warpgauge::HostProgram& host = warpgauge::host_program();
  host = warpgauge::host_program_from_text(description);
  host.launch = launch;
  host.list_returned = list_returned;
  std::string program = "python";
  std::string argument = warpgauge::serve_argument;
  std::array words{program.data(), argument.data()};
  return warpgauge::worker_main(words.size(), words.data());
}

// Ends the case with this status, once the callback that calls it has returned.
void warpgauge_fail(const char* status, const char* reason) {
  warpgauge::hosted_fail(warpgauge::from_name<warpgauge::Status>(status).value(), reason);
}

void warpgauge_return(void* output, void* data) { warpgauge::hosted_return(output, data); }
}
