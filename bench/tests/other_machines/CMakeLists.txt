# Stand-ins for what goes wrong on machines that the tests cannot have.
add_library(stand_in_clock MODULE clock.cpp)
set_target_properties(stand_in_clock PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(stand_in_clock PRIVATE ${CMAKE_DL_LIBS})
if(WARPGAUGE_CUPTI AND WARPGAUGE_CUPTI_HEADERS)
  add_library(stand_in_cupti MODULE cupti.cpp)
  set_target_properties(stand_in_cupti PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/cupti
                        OUTPUT_NAME cupti SUFFIX .so.${CUDAToolkit_VERSION_MAJOR})
  target_include_directories(stand_in_cupti SYSTEM PRIVATE ${WARPGAUGE_CUPTI_HEADERS} ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(stand_in_cupti PRIVATE warpgauge_contract ${CMAKE_DL_LIBS})
  target_compile_definitions(stand_in_cupti PRIVATE REAL_CUPTI="${WARPGAUGE_CUPTI}")
  # As from a project that enables CUDA itself, and names no architecture.
  warpgauge_add_worker(ptx-worker NO_BUILTIN_VARIANTS SOURCES ${PROJECT_SOURCE_DIR}/examples/add_pairs.cu)
  set_target_properties(ptx-worker PROPERTIES CUDA_ARCHITECTURES 75-virtual RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  warpgauge_tests(other-machines-gpu SOURCES other_machines_gpu_test.cpp LINK CUDA::cudart_static LABEL gpu)
  add_dependencies(warpgauge-other-machines-gpu-tests warpgauge warpgauge-worker ptx-worker
                   stand_in_clock stand_in_cupti)
endif()
