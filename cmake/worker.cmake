# warpgauge_add_worker(<name> [NO_BUILTIN_VARIANTS] [SOURCES file...])
# An executable that `warpgauge run --worker` can use, with the kernels in SOURCES. The built-in
# operations are always there, and their variants unless NO_BUILTIN_VARIANTS is given.
#
# It relies on the targets warpgauge::worker and warpgauge::kernels, and on two global properties:
# WARPGAUGE_WITH_CUDA, and WARPGAUGE_OPERATIONS_SOURCE.

# A macro, so that a project need not enable CUDA itself.
macro(warpgauge_add_worker name)
  get_property(_warpgauge_with_cuda GLOBAL PROPERTY WARPGAUGE_WITH_CUDA)
  # Linking to CUDA code that is built in the same tree needs the language too.
  if(_warpgauge_with_cuda AND ("${ARGN};" MATCHES "\\.cu;" OR TARGET warpgauge_worker_main))
    warpgauge_enable_cuda()
  endif()
  _warpgauge_add_worker(${name} ${ARGN})
endmacro()

# Sets `out` to a source file that holds `main`, and the project's commit and build type.
function(_warpgauge_build_facts out name)
  set(facts ${CMAKE_CURRENT_BINARY_DIR}/${name}-main-from-warpgauge.cpp)
  # On every build, since the commit can change while no source does.
  add_custom_target(${name}-build-facts
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${facts} -DBUILD_TYPE=$<CONFIG>
            -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/build_facts.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    BYPRODUCTS ${facts}
    VERBATIM)
  set(${out} ${facts} PARENT_SCOPE)
endfunction()

function(_warpgauge_add_worker name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_BUILTIN_VARIANTS" "" "SOURCES")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "warpgauge_add_worker(${name}): put SOURCES before "
                        "'${arg_UNPARSED_ARGUMENTS}'.")
  endif()
  if(NOT _warpgauge_with_cuda AND "${arg_SOURCES};" MATCHES "\\.cu;")
    message(STATUS "${name}: leaving the .cu files out, since warpgauge is built without CUDA")
    list(FILTER arg_SOURCES EXCLUDE REGEX "\\.cu$")
  endif()

  _warpgauge_build_facts(facts ${name})
  add_executable(${name} ${facts} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON)
  # For the source lines of `--sanitize`. It changes no instruction.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
  _warpgauge_note_architectures(${name})
  if(arg_NO_BUILTIN_VARIANTS)
    get_property(operations GLOBAL PROPERTY WARPGAUGE_OPERATIONS_SOURCE)
    target_sources(${name} PRIVATE ${operations})
  else()
    target_link_libraries(${name} PRIVATE warpgauge::kernels)
  endif()
  target_link_libraries(${name} PRIVATE warpgauge::worker)
  # Tells scripts/ci where the program is.
  file(GENERATE OUTPUT ${CMAKE_BINARY_DIR}/warpgauge-workers/$<CONFIG>/${name}
       CONTENT $<TARGET_FILE:${name}>)
endfunction()
