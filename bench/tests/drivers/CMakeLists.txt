# Stand-ins for user-mode drivers, and a worker whose "GPU" is the CPU, for the tests of --driver.
function(stand_in_driver folder version level slow)
  set(target stand-in-${folder})
  add_library(${target} SHARED stand_in_driver.cpp)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME cuda VERSION ${version} SOVERSION 1
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/drivers/${folder})
  target_compile_definitions(${target} PRIVATE STAND_IN_LEVEL=${level} STAND_IN_SLOW=${slow})
  warpgauge_compile_options(${target})
  add_dependencies(warpgauge-command-tests ${target})
endfunction()
stand_in_driver(old 900.1 13000 0)
stand_in_driver(new 901.2.03 13020 1)

add_executable(stand-in-worker stand_in_worker.cpp ${PROJECT_SOURCE_DIR}/kernels/operations.cpp)
set_target_properties(stand-in-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(stand-in-worker PRIVATE warpgauge_worker)
warpgauge_compile_options(stand-in-worker)
add_dependencies(warpgauge-command-tests stand-in-worker)
