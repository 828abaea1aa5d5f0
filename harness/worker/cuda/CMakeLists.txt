warpgauge_layer(cuda PUBLIC warpgauge_worker CUDA::cudart_static PRIVATE ${CMAKE_DL_LIBS})

# CMake's "90-real" and "90-virtual" are nvcc's sm_90 and compute_90, and a plain "90" is both.
set(built_for)
foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
  string(REGEX REPLACE "-.*" "" number ${architecture})
  if(NOT architecture MATCHES "-virtual$")
    list(APPEND built_for sm_${number})
  endif()
  if(NOT architecture MATCHES "-real$")
    list(APPEND built_for compute_${number})
  endif()
endforeach()
list(JOIN built_for "," built_for)
# Not for nvcc, which splits a definition at its commas.
target_compile_definitions(warpgauge_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:WARPGAUGE_BUILT_FOR=\"${built_for}\">"
                           WARPGAUGE_NVCC_VERSION="${CMAKE_CUDA_COMPILER_VERSION}")

# CUPTI is opened at run time, and older toolkits keep it under extras/.
set(cupti_places ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_LIBRARY_DIR} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI)
find_path(WARPGAUGE_CUPTI_HEADERS cupti.h HINTS ${cupti_places} PATH_SUFFIXES include)
find_library(WARPGAUGE_CUPTI libcupti.so.${CUDAToolkit_VERSION_MAJOR} HINTS ${cupti_places} PATH_SUFFIXES lib64)
if(WARPGAUGE_CUPTI_HEADERS)
  target_include_directories(warpgauge_cuda SYSTEM PRIVATE ${WARPGAUGE_CUPTI_HEADERS})
endif()
if(NOT WARPGAUGE_CUPTI_HEADERS OR NOT WARPGAUGE_CUPTI)
  message(WARNING "This toolkit has no CUPTI, so the times will come from the less steady event "
                  "timer. Install its cuda-cupti-dev package.")
endif()
get_filename_component(cupti_folder "${WARPGAUGE_CUPTI}" DIRECTORY)
target_compile_definitions(warpgauge_cuda PRIVATE WARPGAUGE_CUPTI_FOLDER="${cupti_folder}")
