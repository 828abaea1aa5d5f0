warpgauge_layer(compare PUBLIC warpgauge_report TEST_LINK warpgauge_fleet warpgauge_history)
add_subdirectory(ab)
add_subdirectory(fleet)
