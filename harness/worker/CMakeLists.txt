warpgauge_layer(worker PUBLIC warpgauge_launch warpgauge_protocol PRIVATE benchmark::benchmark ${CMAKE_DL_LIBS}
                TEST_LINK warpgauge_kernels)
target_compile_definitions(warpgauge_worker PRIVATE WARPGAUGE_BENCHMARK_VERSION="${benchmark_VERSION}")
if(WARPGAUGE_HAS_CUDA)
  add_subdirectory(cuda)
endif()
