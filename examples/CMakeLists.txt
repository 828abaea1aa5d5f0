# A project of one's own that measures its kernels with warpgauge. Copy this folder to start one.
cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(my_kernels LANGUAGES CXX)

set(WARPGAUGE_GIT_URL "" CACHE STRING "Build warpgauge from this repository instead of finding it")
set(WARPGAUGE_GIT_TAG main CACHE STRING "The commit, tag or branch to build")
if(WARPGAUGE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(warpgauge GIT_REPOSITORY ${WARPGAUGE_GIT_URL} GIT_TAG ${WARPGAUGE_GIT_TAG})
  FetchContent_MakeAvailable(warpgauge)
else()
  find_package(warpgauge 0.1 REQUIRED)
endif()

warpgauge_add_worker(my-worker SOURCES add_pairs.cu add_pairs_cpu.cpp axpy.cpp axpy.cu axpy_cpu.cpp)

set(EXAMPLE_FLAW none CACHE STRING "A flaw in axpy to try the gate on: none, slow or wrong")
target_compile_definitions(my-worker PRIVATE EXAMPLE_FLAW=${EXAMPLE_FLAW})

add_subdirectory(operations)
add_subdirectory(rows)
