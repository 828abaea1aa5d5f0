// Calls the driver's own API, and throws CudaError.
#pragma once

#include <cuda.h>

#include <boost/preprocessor/stringize.hpp>
#include <warpgauge/cuda_error.hpp>

#include "worker/driver/driver_library.hpp"

// cuda.h maps some names to later versions, and the expanded name is the one to look up. The two
// APIs number their errors alike.
#define DRIVER(function, ...)                                                  \
  check_cuda(static_cast<cudaError_t>(reinterpret_cast<decltype(&(function))>( \
      driver_function(BOOST_PP_STRINGIZE(function)))(__VA_ARGS__)))
