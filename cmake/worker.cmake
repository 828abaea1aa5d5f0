# warpgauge_add_worker(<name> [SOURCES file...])
# An executable that `warpgauge run --worker` can use: the built-in kernels, and those in SOURCES.
function(warpgauge_add_worker name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES")
  set(facts ${CMAKE_CURRENT_BINARY_DIR}/${name}-build-facts.cpp)
  # On every build, since the commit can change while no source does.
  add_custom_target(${name}-build-facts
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${facts} -DBUILD_TYPE=$<CONFIG>
            -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/build_facts.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    BYPRODUCTS ${facts}
    VERBATIM)
  add_executable(${name} ${facts} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE warpgauge_kernels warpgauge_worker)
endfunction()
