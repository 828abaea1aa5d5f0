# Everything in a worker but its kernels.
add_library(warpgauge_worker_main STATIC main.cpp)
target_link_libraries(warpgauge_worker_main PUBLIC warpgauge_contract PRIVATE warpgauge_worker)
if(WARPGAUGE_HAS_CUDA)
  target_link_libraries(warpgauge_worker_main PRIVATE warpgauge_cuda)
endif()
target_compile_definitions(warpgauge_worker_main PRIVATE
  WARPGAUGE_HAS_CUDA=$<BOOL:${WARPGAUGE_HAS_CUDA}>
  WARPGAUGE_VERSION="${PROJECT_VERSION}"
  WARPGAUGE_HOST_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
warpgauge_compile_options(warpgauge_worker_main)

warpgauge_add_worker(warpgauge-worker)
