warpgauge_layer(report PUBLIC warpgauge_plan warpgauge_stats)

if(WARPGAUGE_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_executable(warpgauge-fuzzer EXCLUDE_FROM_ALL load_fuzz.cpp)
  foreach(target warpgauge_base warpgauge_plan warpgauge_report warpgauge-fuzzer)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)  # made without it
  endforeach()
  target_link_libraries(warpgauge-fuzzer PRIVATE warpgauge_report)
  target_link_options(warpgauge-fuzzer PRIVATE -fsanitize=fuzzer)
  warpgauge_compile_options(warpgauge-fuzzer)
endif()
