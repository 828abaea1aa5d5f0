# Built only when named: cmake --build build --target cub-ways-worker
warpgauge_add_worker(cub-ways-worker SOURCES copy_rows.cu cub_ways.cu hard_inputs.cpp)
target_link_libraries(cub-ways-worker PRIVATE warpgauge_worker)
set_target_properties(cub-ways-worker cub-ways-worker-build-facts PROPERTIES EXCLUDE_FROM_ALL ON)
