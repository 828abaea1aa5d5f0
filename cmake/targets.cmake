# How this project's own targets are declared.

# warpgauge_precompile(<target> header...)
# Give the target the same flags as those that reuse its headers.
function(warpgauge_precompile target)
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  target_precompile_headers(${target} PRIVATE ${ARGN})
endfunction()

# Does nothing in a build that lacks that target.
function(warpgauge_reuse_headers target precompiled)
  if(TARGET ${precompiled} AND NOT target STREQUAL precompiled)
    target_precompile_headers(${target} REUSE_FROM ${precompiled})
  endif()
endfunction()

function(warpgauge_compile_options target)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")
  warpgauge_reuse_headers(${target} warpgauge_precompiled)
  if(WARPGAUGE_WERROR)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
  endif()
endfunction()

# That compiles in about 70% of the time.
function(warpgauge_optimise_for_size target)
  if(NOT WARPGAUGE_SANITIZE)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Os>)
  endif()
endfunction()

# Most of a small file's time goes to the libraries' headers, which one unit reads once. This replaces
# the files in the list `files` that match `pattern` with one that includes them all. CMake's own unity
# builds take CUDA only from version 3.31.
function(warpgauge_join_sources files unit pattern)
  set(members ${${files}})
  list(FILTER members INCLUDE REGEX ${pattern})
  list(LENGTH members count)
  if(NOT WARPGAUGE_UNITY OR count LESS 2)
    return()
  endif()
  list(REMOVE_ITEM ${files} ${members})
  list(TRANSFORM members REPLACE ".+" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\0\"  // NOLINT\n")
  string(JOIN "" includes ${members})
  file(CONFIGURE OUTPUT ${unit} CONTENT "@includes@" @ONLY)
  set(${files} ${${files}} ${CMAKE_CURRENT_BINARY_DIR}/${unit} PARENT_SCOPE)
endfunction()

# Assertions compile several times faster unoptimised; the code under test stays optimised.
function(warpgauge_compile_as_test target)
  target_link_libraries(${target} PRIVATE warpgauge_testing)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)  # as their headers are
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O0;-fno-lto>")
  warpgauge_compile_options(${target})
  warpgauge_reuse_headers(${target} warpgauge_test_headers)
endfunction()

if(WARPGAUGE_TESTS AND NOT WARPGAUGE_SANITIZE)  # which precompiles other headers
  warpgauge_precompile(warpgauge_test_headers
    <algorithm> <chrono> <cmath> <filesystem> <fmt/format.h> <gmock/gmock.h>)
  warpgauge_compile_as_test(warpgauge_test_headers)
endif()

# warpgauge_tests(<name> SOURCES file... [LINK target...] [LABEL label])
# A GoogleTest program, warpgauge-<name>-tests, each of whose tests is a CTest test. A suite named
# *Rates holds seeded trials, and has the label `long`.
function(warpgauge_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LINK")
  if(NOT WARPGAUGE_TESTS OR NOT arg_SOURCES)
    return()
  endif()
  if(NOT arg_LABEL)
    set(arg_LABEL host)
  endif()
  set(target warpgauge-${name}-tests)
  warpgauge_join_sources(arg_SOURCES ${name}_test.cpp "_test\\.cpp$")
  add_executable(${target} ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${target} PRIVATE ${arg_LINK} GTest::gtest_main)
  if(WARPGAUGE_CUDA_INCLUDE_DIR)  # cuda_occupancy.h is plain C++, and serves as a reference
    target_include_directories(${target} SYSTEM PRIVATE ${WARPGAUGE_CUDA_INCLUDE_DIR})
  endif()
  warpgauge_compile_as_test(${target})
  set(properties LABELS ${arg_LABEL} TIMEOUT 300)
  if(arg_LABEL STREQUAL "gpu")  # they time kernels and fill memory, so they take turns
    list(APPEND properties RESOURCE_LOCK gpu TIMEOUT 900)
  endif()
  set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES ${properties})
  gtest_discover_tests(${target} TEST_FILTER "-*Rates.*" ${discovery})
  gtest_discover_tests(${target} TEST_FILTER "*Rates.*" ${discovery} LABELS long)
endfunction()

# warpgauge_layer(<name> [PUBLIC target...] [PRIVATE target...] [TEST_LINK target...])
# The library warpgauge_<name> from every source below the current folder. Files named *_test.cpp
# become its tests; *_gpu_test.* its tests that need a GPU. A subfolder with a CMakeLists.txt of its
# own is no part of it.
function(warpgauge_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE;TEST_LINK")
  # Its include path shows its own files alone, so only a target that links it can include them.
  set(view ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/harness ${CMAKE_CURRENT_SOURCE_DIR})
  file(REMOVE_RECURSE ${view})
  file(MAKE_DIRECTORY ${view}/${folder})
  file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
  foreach(entry IN LISTS entries)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${entry}/CMakeLists.txt OR entry STREQUAL "assets")
      list(FILTER sources EXCLUDE REGEX "^${entry}/")
    endif()
    if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${entry}/CMakeLists.txt)
      file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${entry} ${view}/${folder}/${entry} SYMBOLIC)
    endif()
  endforeach()
  set(tests ${sources})
  set(gpu_tests ${sources})
  list(FILTER sources EXCLUDE REGEX "_(test|fuzz)\\.")
  list(FILTER gpu_tests INCLUDE REGEX "_gpu_test\\.")
  list(FILTER tests INCLUDE REGEX "_test\\.")
  list(FILTER tests EXCLUDE REGEX "_gpu_test\\.")

  set(target warpgauge_${name})
  warpgauge_join_sources(sources ${name}.cpp "\\.cpp$")
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${view}>)
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  warpgauge_compile_options(${target})
  set_property(GLOBAL APPEND PROPERTY WARPGAUGE_LAYERS ${target})
  warpgauge_tests(${name} SOURCES ${tests} LINK ${target} ${arg_TEST_LINK})
  warpgauge_tests(${name}-gpu SOURCES ${gpu_tests} LINK ${target} ${arg_TEST_LINK} LABEL gpu)
endfunction()

# Each file in a layer's assets/ becomes a constant that assets.hpp declares: page.css is page_css.
function(warpgauge_embed layer)
  file(GLOB assets CONFIGURE_DEPENDS assets/*)
  list(FILTER assets EXCLUDE REGEX "\\.hpp$")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
  set(constants "")
  foreach(asset IN LISTS assets)
    get_filename_component(name ${asset} NAME)
    string(MAKE_C_IDENTIFIER ${name} name)
    file(READ ${asset} text)
    string(APPEND constants "const char* const warpgauge::${name} = R\"asset(${text})asset\";\n")
  endforeach()
  file(CONFIGURE OUTPUT assets.cpp CONTENT "#include \"${layer}/assets/assets.hpp\"\n@constants@" @ONLY)
  target_sources(warpgauge_${layer} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
endfunction()
