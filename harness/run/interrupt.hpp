// Ctrl-C, SIGTERM and SIGHUP as something to ask about, so that a run can save its work first.
#pragma once

namespace warpgauge {

// A signal that was ignored when the program started, as under nohup, stays ignored.
void catch_interrupts();

// The first signal caught, or 0.
int interrupt_signal();

// Throws the Error whose exit code is the signal's, if one was caught.
void throw_if_interrupted();

}  // namespace warpgauge
