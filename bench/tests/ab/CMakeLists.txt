set(sources gated_sum.cpp)
if(WARPGAUGE_HAS_CUDA)
  list(APPEND sources gated_add.cu)
endif()
warpgauge_add_worker(warpgauge-gate-worker SOURCES ${sources})
set_target_properties(warpgauge-gate-worker PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
warpgauge_compile_options(warpgauge-gate-worker)
add_dependencies(warpgauge-command-tests warpgauge-gate-worker)
