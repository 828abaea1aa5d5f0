add_library(warpgauge_contract INTERFACE)
target_include_directories(warpgauge_contract INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(warpgauge_contract INTERFACE cxx_std_20)

# An OBJECT library, because nothing refers to a registrar and a static archive would drop it.
file(GLOB sources CONFIGURE_DEPENDS operations.cpp cpu/*.cpp)
if(WARPGAUGE_HAS_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cu)
  list(FILTER cuda_sources EXCLUDE REGEX ^tests/)
  foreach(variant naive tree single_pass)
    warpgauge_join_sources(cuda_sources ${variant}.cu "^[a-z]+/${variant}.cu$")
  endforeach()
  warpgauge_join_sources(cuda_sources extra_cub.cu "^((argmax|[a-z]+norm|rowsum|softmax)/cub|sum/cub_modes).cu$")
endif()
add_library(warpgauge_kernels OBJECT ${sources} ${cuda_sources})
target_link_libraries(warpgauge_kernels PUBLIC warpgauge_contract ${CMAKE_DL_LIBS})
target_compile_definitions(warpgauge_kernels PRIVATE WARPGAUGE_BUILT_IN)
warpgauge_compile_options(warpgauge_kernels)
_warpgauge_note_architectures(warpgauge_kernels)

if(WARPGAUGE_TESTS)
  add_subdirectory(tests)
endif()
