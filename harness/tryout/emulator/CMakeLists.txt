# What the tests of `try` have in place of a GPU: an interpreter of PTX, behind a worker and behind
# the few calls of the CUDA runtime that their programs make.
add_library(emulator SHARED decode.cpp emulator.cpp runtime.cpp)
add_executable(emulating-worker worker.cpp ${PROJECT_SOURCE_DIR}/kernels/operations.cpp)
target_link_libraries(emulating-worker PRIVATE emulator warpgauge_worker)
foreach(target emulator emulating-worker)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
                                             RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  warpgauge_compile_options(${target})
  add_dependencies(warpgauge-command-tests ${target})
endforeach()
