cmake_minimum_required(VERSION 3.22)
project(warpgauge VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Validated benchmarks of GPU vector add, dot product and sum")

option(WARPGAUGE_CUDA "Build the CUDA device and kernels when nvcc is found" ON)
option(WARPGAUGE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WARPGAUGE_WERROR "Treat compiler warnings as errors" OFF)
option(WARPGAUGE_SANITIZE "Check the host code with ASan and UBSan" OFF)
option(WARPGAUGE_ODR "Add the target odr, which finds two types of one name; needs GCC" OFF)
option(WARPGAUGE_UNITY "Compile related files as one unit, for a quicker first build" ON)
set(WARPGAUGE_CCCL "" CACHE PATH "CCCL headers to use in place of the toolkit's")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# -O3 compiles the host code slower and runs it no faster.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# A worker's layers are also a library, for Python. That cannot load one with the sanitizers.
if(NOT WARPGAUGE_SANITIZE)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/cuda.cmake)
set(WARPGAUGE_HAS_CUDA OFF)
if(WARPGAUGE_CUDA)
  warpgauge_enable_cuda()
endif()
set_property(GLOBAL PROPERTY WARPGAUGE_WITH_CUDA ${WARPGAUGE_HAS_CUDA})
set_property(GLOBAL PROPERTY WARPGAUGE_OPERATIONS_SOURCE ${PROJECT_SOURCE_DIR}/kernels/operations.cpp)
if(WARPGAUGE_HAS_CUDA)
  string(REPLACE "-O3" "-O2" CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")  # for the host
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
  find_package(CUDAToolkit REQUIRED)
  if(CUDAToolkit_VERSION VERSION_LESS 12.4)
    message(WARNING "warpgauge is tested with CUDA 12.4 and later, and this is ${CUDAToolkit_VERSION}. "
                    "If the kernels do not compile, set CUDACXX to a newer nvcc.")
  endif()
  include(cmake/cccl.cmake)
  message(STATUS "warpgauge: CUDA ${CUDAToolkit_VERSION}, for ${CMAKE_CUDA_ARCHITECTURES}")
else()
  message(STATUS "warpgauge: without CUDA, so the worker has the CPU device alone")
endif()

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/sanitize.cmake)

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
add_library(warpgauge::worker ALIAS warpgauge_worker_main)
# One report for each model of GPU, which `show` and `doctor` hold others of that model against.
set(references ${PROJECT_BINARY_DIR}/share/warpgauge/references)
configure_file(results/h200-580.178.04.json ${references}/h200.json COPYONLY)
configure_file(results/repeat/first.json ${references}/h100.json COPYONLY)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
