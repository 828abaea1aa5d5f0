add_library(warpgauge_contract INTERFACE)
target_include_directories(warpgauge_contract INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(warpgauge_contract INTERFACE cxx_std_20)

# nvcc spends most of a small file's time on its headers. CMake's own unity builds take CUDA only
# from version 3.31.
function(compile_together name pattern)
  set(members ${cuda_sources})
  list(FILTER members INCLUDE REGEX ${pattern})
  list(REMOVE_ITEM cuda_sources ${members})
  list(TRANSFORM members REPLACE ".+" "#include \"\\0\"\n")
  string(JOIN "" includes ${members})
  file(CONFIGURE OUTPUT ${name}.cu CONTENT "@includes@" @ONLY)
  set(cuda_sources ${cuda_sources} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu PARENT_SCOPE)
endfunction()

# An OBJECT library, because nothing refers to a registrar and a static archive would drop it.
file(GLOB sources CONFIGURE_DEPENDS operations.cpp cpu/*.cpp)
if(WARPGAUGE_HAS_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS add/*.cu argmax/*.cu dot/*.cu rowsum/*.cu sum/*.cu)
  compile_together(naive "/naive.cu$")
  compile_together(tree "/tree.cu$")
  compile_together(single_pass "/single_pass.cu$")
  compile_together(extra_cub "/(argmax/cub|rowsum/cub|sum/cub_modes).cu$")
endif()
add_library(warpgauge_kernels OBJECT ${sources} ${cuda_sources})
target_link_libraries(warpgauge_kernels PUBLIC warpgauge_contract ${CMAKE_DL_LIBS})
warpgauge_compile_options(warpgauge_kernels)
_warpgauge_note_architectures(warpgauge_kernels)

if(WARPGAUGE_TESTS)
  add_subdirectory(tests)
endif()
