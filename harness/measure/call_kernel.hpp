#pragma once

#include <new>

#include "measure/device.hpp"

namespace warpgauge {

// Calls a kernel's host code. Whatever it throws becomes a DeviceFault, and so its case's outcome.
template <typename Function>
void call_kernel(const Function& function) {
  try {
    function();
  } catch (const DeviceFault&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw DeviceFault(Status::out_of_memory, "The kernel's host code ran out of memory.");
  } catch (const std::exception& error) {
    throw DeviceFault(Status::launch_error,
                      std::string("The kernel's host code threw: ") + error.what());
  } catch (...) {
    throw DeviceFault(Status::launch_error, "The kernel's host code threw an unknown exception.");
  }
}

}  // namespace warpgauge
