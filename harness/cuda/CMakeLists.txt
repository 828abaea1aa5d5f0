warpgauge_layer(cuda PUBLIC warpgauge_measure CUDA::cudart_static PRIVATE ${CMAKE_DL_LIBS})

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
set_source_files_properties(inventory.cpp PROPERTIES COMPILE_DEFINITIONS
  "WARPGAUGE_BUILT_FOR=\"${built_for}\";WARPGAUGE_NVCC_VERSION=\"${CMAKE_CUDA_COMPILER_VERSION}\"")
