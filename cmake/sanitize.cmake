# Builds that look for faults in the host code.
if(WARPGAUGE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_compile_options(-Wno-deprecated-declarations)  # Clang finds them in libstdc++ 12 itself
  add_link_options(-fsanitize=address,undefined)
endif()
if(WARPGAUGE_ODR)
  # GCC sees two different types of one name only in a link-time optimisation. The objects hold
  # plain code too, which the programs are linked from; the target `odr` reads the rest.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-flto;-ffat-lto-objects>")
  add_link_options(-fno-lto)
endif()
if(NOT WARPGAUGE_SANITIZE)
  return()
endif()

# Unoptimised, a third of the time would go to reading these again and again.
warpgauge_precompile(warpgauge_precompiled
  <algorithm> <chrono> <filesystem> <functional> <map> <set> <variant> <nlohmann/json.hpp>)
target_link_libraries(warpgauge_precompiled PRIVATE nlohmann_json::nlohmann_json)
warpgauge_compile_options(warpgauge_precompiled)
