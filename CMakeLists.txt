cmake_minimum_required(VERSION 3.25)
project(warpgauge VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Validated benchmarks of GPU vector add, dot product and sum")

option(WARPGAUGE_CUDA "Build the CUDA device and kernels when nvcc is found" ON)
option(WARPGAUGE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WARPGAUGE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# -O3 compiles the host code slower and runs it no faster.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/cuda.cmake)
set(WARPGAUGE_HAS_CUDA OFF)
if(WARPGAUGE_CUDA)
  warpgauge_enable_cuda()
endif()
set_property(GLOBAL PROPERTY WARPGAUGE_WITH_CUDA ${WARPGAUGE_HAS_CUDA})
set_property(GLOBAL PROPERTY WARPGAUGE_OPERATIONS_SOURCE ${PROJECT_SOURCE_DIR}/kernels/operations.cpp)
if(WARPGAUGE_HAS_CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
  find_package(CUDAToolkit REQUIRED)
  if(CUDAToolkit_VERSION VERSION_LESS 12.9)
    message(WARNING "warpgauge is tested with CUDA 12.9 and 13, and this is ${CUDAToolkit_VERSION}. "
                    "If the kernels do not compile, set CUDACXX to a newer nvcc.")
  endif()
  message(STATUS "warpgauge: CUDA ${CUDAToolkit_VERSION}, for ${CMAKE_CUDA_ARCHITECTURES}")
else()
  message(STATUS "warpgauge: without CUDA, so the worker has the CPU device alone")
endif()

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

if(WARPGAUGE_TESTS)
  enable_testing()
  include(GoogleTest)
  find_path(WARPGAUGE_CUDA_INCLUDE_DIR cuda_occupancy.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
            PATHS /usr/local/cuda/include)
  add_subdirectory(scripts/tests)
endif()

add_subdirectory(kernels)
add_subdirectory(harness)
add_subdirectory(bench)

# The names that the installed package has too.
add_executable(warpgauge::warpgauge ALIAS warpgauge)
add_library(warpgauge::kernels ALIAS warpgauge_kernels)
add_library(warpgauge::worker ALIAS warpgauge_worker)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
