# A worker with really faulty kernels, for the tests of what the command makes of them.
set(sources cpu_faults.cpp row_faults.cpp)
if(WARPGAUGE_HAS_CUDA)
  list(APPEND sources gpu_faults.cu)
endif()
warpgauge_add_worker(faulty-worker SOURCES ${sources})
set_target_properties(faulty-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
warpgauge_compile_options(faulty-worker)
add_dependencies(warpgauge-command-tests faulty-worker)

if(WARPGAUGE_HAS_CUDA)
  add_library(warpgauge_other_architecture OBJECT other_architecture.cu)
  set_target_properties(warpgauge_other_architecture PROPERTIES CUDA_ARCHITECTURES 75-real)
  target_link_libraries(warpgauge_other_architecture PRIVATE warpgauge_contract)
  target_link_libraries(faulty-worker PRIVATE warpgauge_other_architecture)

  warpgauge_tests(command-gpu SOURCES faults_gpu_test.cpp LINK CUDA::cudart_static LABEL gpu)
  add_dependencies(warpgauge-command-gpu-tests warpgauge faulty-worker)
endif()
