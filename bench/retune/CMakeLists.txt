# Built for the tests, or by scripts/retune.
add_library(warpgauge_retune STATIC EXCLUDE_FROM_ALL fit.cpp rows.cpp)
target_link_libraries(warpgauge_retune PUBLIC warpgauge_report PRIVATE warpgauge_launch)
warpgauge_compile_options(warpgauge_retune)
add_executable(warpgauge-retune EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(warpgauge-retune PRIVATE warpgauge_retune)
warpgauge_compile_options(warpgauge-retune)

warpgauge_tests(retune SOURCES fit_test.cpp LINK warpgauge_retune)
if(TARGET warpgauge-retune-tests)
  add_dependencies(warpgauge-retune-tests warpgauge-retune)
endif()
