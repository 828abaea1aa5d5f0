add_library(warpgauge_contract INTERFACE)
target_include_directories(warpgauge_contract INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
