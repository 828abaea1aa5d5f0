# How this project's own targets are declared.

function(warpgauge_warnings target)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")
  if(WARPGAUGE_WERROR)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
  endif()
endfunction()

# warpgauge_tests(<name> SOURCES file... [LINK target...] [LABEL label])
# A GoogleTest program, warpgauge-<name>-tests, each of whose tests is a CTest test.
function(warpgauge_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LINK")
  if(NOT WARPGAUGE_TESTS OR NOT arg_SOURCES)
    return()
  endif()
  if(NOT arg_LABEL)
    set(arg_LABEL host)
  endif()
  set(target warpgauge-${name}-tests)
  add_executable(${target} ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${target} PRIVATE ${arg_LINK} warpgauge_testing GTest::gtest_main)
  # Assertions compile several times faster unoptimised; the code under test stays optimised.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  if(WARPGAUGE_CUDA_INCLUDE_DIR)  # cuda_occupancy.h is plain C++, and serves as a reference
    target_include_directories(${target} SYSTEM PRIVATE ${WARPGAUGE_CUDA_INCLUDE_DIR})
  endif()
  warpgauge_warnings(${target})
  set(properties LABELS ${arg_LABEL} TIMEOUT 300)
  if(arg_LABEL STREQUAL "gpu")  # they time kernels and fill memory, so they take turns
    list(APPEND properties RESOURCE_LOCK gpu)
  endif()
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES ${properties})
endfunction()

# warpgauge_layer(<name> [PUBLIC target...] [PRIVATE target...] [TEST_LINK target...])
# The library warpgauge_<name> from every source below the current folder. Files named *_test.cpp
# become its tests; *_gpu_test.* its tests that need a GPU.
function(warpgauge_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE;TEST_LINK")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
  file(GLOB_RECURSE gpu_tests CONFIGURE_DEPENDS *_gpu_test.cpp *_gpu_test.cu)
  list(FILTER sources EXCLUDE REGEX "_(test|fuzz)\\.(cpp|cu)$")
  list(FILTER tests EXCLUDE REGEX "_gpu_test\\.cpp$")

  set(target warpgauge_${name})
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/harness>)
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  warpgauge_warnings(${target})
  warpgauge_tests(${name} SOURCES ${tests} LINK ${target} ${arg_TEST_LINK})
  warpgauge_tests(${name}-gpu SOURCES ${gpu_tests} LINK ${target} ${arg_TEST_LINK} LABEL gpu)
endfunction()
