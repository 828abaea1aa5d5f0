warpgauge_layer(testing PUBLIC warpgauge_report GTest::gmock)
target_compile_definitions(warpgauge_testing PRIVATE WARPGAUGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
