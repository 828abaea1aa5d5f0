# Each library is the system's copy where there is one, and otherwise a pinned download.
include(FetchContent)
find_package(Threads REQUIRED)
set(WARPGAUGE_DOWNLOAD_FROM https://github.com CACHE STRING "GitHub, or a mirror of its archives")

# _warpgauge_library(<package> <least version> <GitHub repository> <tag> <SHA-512>)
function(_warpgauge_library package least repository tag hash)
  FetchContent_Declare(${package}
    URL ${WARPGAUGE_DOWNLOAD_FROM}/${repository}/archive/${tag}.tar.gz URL_HASH SHA512=${hash}
    FIND_PACKAGE_ARGS ${least} CONFIG GLOBAL)
  # A library that is built here is static, and brings no tests or install rules along.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  foreach(option BUILD_SHARED_LIBS BENCHMARK_ENABLE_TESTING BENCHMARK_ENABLE_INSTALL
                 BENCHMARK_ENABLE_WERROR CLI11_INSTALL FMT_INSTALL INSTALL_GTEST)
    set(${option} OFF)
  endforeach()
  FetchContent_MakeAvailable(${package})
  if(NOT ${package}_FOUND)
    string(REPLACE "v" "" ${package}_VERSION ${tag})
  endif()
  set(${package}_VERSION ${${package}_VERSION} PARENT_SCOPE)
endfunction()

_warpgauge_library(benchmark 1.7.1 google/benchmark v1.9.5
  f207a63868e0c52f31a66ff9fd0ee75183ce3aaaa0946b00a49b77836507363bac8574feef8d9da82810a3167847303d6edf939e74802ad17e5a615bbf61e372)
_warpgauge_library(nlohmann_json 3.11 nlohmann/json v3.11.3
  7df19b621de34f08d5d5c0a25e8225975980841ef2e48536abcf22526ed7fb99f88ad954a2cb823115db59ccc88d1dbe74fe6c281b5644b976b33fb78db9d717)
_warpgauge_library(CLI11 2.1 CLIUtils/CLI11 v2.4.1
  965290d09977672d3bc3c57ca4b89a88c2c09461da6e866b18217d702d4d5a0977588fcb8fef1a3c3804e61ad80d276029f47469cc83dbfdc7021ee35f6b7269)
_warpgauge_library(fmt 9 fmtlib/fmt 10.2.1
  27df90c681ec37e55625062a79e3b83589b6d7e94eff37a3b412bb8c1473f757a8adb727603acc9185c3490628269216843b7d7bd5a3cb37f0029da5d1495ffa)
if(WARPGAUGE_TESTS)
  _warpgauge_library(GTest 1.11 google/googletest v1.14.0
    765c326ccc1b87a01027385e69238266e356361cd4ee3e18e3c9d137a5d11fa5d657c164d02dd1be8fe693c8e10f2b580588dbfa57d27f070e2750f50d3e662c)
  if(NOT TARGET GTest::gmock)
    message(FATAL_ERROR "GoogleTest is installed without GoogleMock, which the tests need. Install "
                        "libgmock-dev, or pass -DWARPGAUGE_TESTS=OFF.")
  endif()
endif()

# Their headers are not held to this project's warnings. FetchContent's own SYSTEM fails in 3.25.1.
foreach(library benchmark nlohmann_json CLI11 fmt gtest gmock)
  if(TARGET ${library})
    set_target_properties(${library} PROPERTIES SYSTEM ON)
  endif()
endforeach()

# Only Boost's headers are used, so its archive needs no build.
if(NOT FETCHCONTENT_TRY_FIND_PACKAGE_MODE STREQUAL "NEVER")
  find_package(Boost 1.74 CONFIG QUIET)
endif()
if(NOT TARGET Boost::headers)
  FetchContent_Declare(boost_headers
    URL https://archives.boost.io/release/1.83.0/source/boost_1_83_0.tar.bz2
    URL_HASH SHA256=6478edfe2f3305127cffe8caf73ea0176c53769f4bf1585be237eb30798c3b8e)
  FetchContent_MakeAvailable(boost_headers)
  add_library(Boost::headers INTERFACE IMPORTED)
  target_include_directories(Boost::headers INTERFACE ${boost_headers_SOURCE_DIR})
endif()
