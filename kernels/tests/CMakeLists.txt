# The same tests hold the CPU's kernels and the GPU's to the same answers.
set(checks device_test.cpp exact_test.cpp extra_operations_test.cpp mutation_test.cpp results_test.cpp
           rows_test.cpp)
warpgauge_join_sources(checks checks_test.cpp .)
add_library(warpgauge_kernel_checks OBJECT ${checks})
target_link_libraries(warpgauge_kernel_checks PUBLIC warpgauge_worker)
warpgauge_compile_as_test(warpgauge_kernel_checks)

# The mutants run over millions of elements, so they are optimised though the assertions are not.
set_source_files_properties(on_cpu.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
warpgauge_tests(kernels SOURCES add_shape_test.cpp on_cpu.cpp row_shape_test.cpp small_floats_test.cpp
                sum_shape_test.cpp LINK warpgauge_kernel_checks warpgauge_kernels warpgauge_worker)
if(WARPGAUGE_HAS_CUDA)
  warpgauge_tests(kernels-gpu SOURCES on_gpu.cpp late_writer.cu mutants.cu row_mutants.cu bare_gpu_test.cpp LABEL gpu
                  LINK warpgauge_kernel_checks warpgauge_kernels warpgauge_cuda)
endif()
