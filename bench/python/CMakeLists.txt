# What a Python worker is made of. The build tree has both parts where an installed tree does.
set(folder ${PROJECT_BINARY_DIR}/lib/warpgauge)
add_library(warpgauge_python MODULE library.cpp)
set_target_properties(warpgauge_python PROPERTIES OUTPUT_NAME warpgauge LIBRARY_OUTPUT_DIRECTORY ${folder}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(warpgauge_python PRIVATE warpgauge_kernels warpgauge_worker_main warpgauge_worker)
target_link_options(warpgauge_python PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_definitions(warpgauge_python PRIVATE WARPGAUGE_BUILD_TYPE="$<CONFIG>")
warpgauge_compile_options(warpgauge_python)
add_dependencies(warpgauge-worker warpgauge_python)
file(MAKE_DIRECTORY ${folder}/python)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/warpgauge ${folder}/python/warpgauge SYMBOLIC)
