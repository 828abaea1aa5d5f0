#include "run/interrupt.hpp"

#include <csignal>

#include "base/errors.hpp"

namespace warpgauge {
namespace {

volatile std::sig_atomic_t caught = 0;

extern "C" void note_signal(int number) {
  if (caught == 0) caught = number;
}

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = note_signal;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

int interrupt_signal() { return caught; }

void throw_if_interrupted() {
  if (caught != 0) throw Error(interrupted_by(caught), "interrupted.");
}

}  // namespace warpgauge
