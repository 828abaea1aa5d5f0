# The installed tree and its tarball. Every path in it is relative, so it can be moved.
include(CMakePackageConfigHelpers)

# Adds `target`, and the layers that it links directly or not, to the list `out`.
function(_warpgauge_collect_layers out target)
  list(APPEND ${out} ${target})
  get_target_property(links ${target} LINK_LIBRARIES)
  list(FILTER links INCLUDE REGEX "^warpgauge_")
  list(REMOVE_ITEM links warpgauge_contract)
  foreach(link IN LISTS links)
    _warpgauge_collect_layers(${out} ${link})
  endforeach()
  list(REMOVE_DUPLICATES ${out})
  set(${out} ${${out}} PARENT_SCOPE)
endfunction()

set_target_properties(warpgauge warpgauge-worker PROPERTIES INSTALL_RPATH $ORIGIN/../lib/warpgauge)
install(TARGETS warpgauge warpgauge-worker DESTINATION bin)
if(TARGET warpgauge_python)
  set_target_properties(warpgauge_python PROPERTIES INSTALL_RPATH $ORIGIN)
  install(TARGETS warpgauge_python DESTINATION lib/warpgauge)
  install(DIRECTORY bench/python/warpgauge DESTINATION lib/warpgauge/python PATTERN __pycache__ EXCLUDE)
endif()
if(FETCHCONTENT_TRY_FIND_PACKAGE_MODE STREQUAL "NEVER")
  # Everything is static then, and conda's compiler adds its own folder to the search path, which
  # on another machine could be anyone's.
  install(CODE [[
    file(RPATH_REMOVE FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/warpgauge")
    file(RPATH_REMOVE FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/warpgauge-worker")
    file(RPATH_REMOVE FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/warpgauge/libwarpgauge.so")]])
endif()

# The libraries of a worker. fmt, Google Benchmark and PCRE2 come along, whether static or shared, so
# that neither the programs nor a user's project needs them installed.
add_library(warpgauge_builtin STATIC $<TARGET_OBJECTS:warpgauge_kernels>)
set_target_properties(warpgauge_builtin PROPERTIES LINKER_LANGUAGE CXX)
add_dependencies(warpgauge-worker warpgauge_builtin)
install(TARGETS warpgauge_builtin DESTINATION lib/warpgauge)
set(worker_libraries "")
_warpgauge_collect_layers(worker_libraries warpgauge_worker_main)
set(worker_library_files "")
foreach(library IN LISTS worker_libraries ITEMS benchmark::benchmark fmt::fmt PCRE2::8BIT)
  get_target_property(type ${library} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    install(IMPORTED_RUNTIME_ARTIFACTS ${library} LIBRARY DESTINATION lib/warpgauge)
  else()
    install(FILES $<TARGET_FILE:${library}> DESTINATION lib/warpgauge)
  endif()
  string(APPEND worker_library_files "$<TARGET_FILE_NAME:${library}>\n")
endforeach()
if(WARPGAUGE_HAS_CUDA AND WARPGAUGE_CUPTI)  # which NVIDIA allows to be redistributed
  file(REAL_PATH ${WARPGAUGE_CUPTI} cupti)
  install(FILES ${cupti} DESTINATION lib/warpgauge RENAME libcupti.so.${CUDAToolkit_VERSION_MAJOR})
endif()
install(FILES kernels/operations.cpp DESTINATION lib/warpgauge)
install(DIRECTORY kernels/warpgauge DESTINATION include)

set(generated ${PROJECT_BINARY_DIR}/package)
configure_file(cmake/warpgaugeConfig.cmake.in ${generated}/warpgaugeConfig.cmake @ONLY)
file(GENERATE OUTPUT ${generated}/libraries.txt CONTENT "${worker_library_files}")
write_basic_package_version_file(${generated}/warpgaugeConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/warpgaugeConfig.cmake ${generated}/warpgaugeConfigVersion.cmake
              ${generated}/libraries.txt
              cmake/architectures.cmake cmake/build_facts.cmake cmake/cuda.cmake cmake/worker.cmake
        DESTINATION lib/cmake/warpgauge)

function(_warpgauge_install_completions shell folder file)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    \"$<TARGET_FILE:warpgauge>\" completions ${shell} --out \"${generated}/${file}\")")
  install(FILES ${generated}/${file} DESTINATION share/${folder})
endfunction()
_warpgauge_install_completions(bash bash-completion/completions warpgauge)
_warpgauge_install_completions(zsh zsh/site-functions _warpgauge)
_warpgauge_install_completions(fish fish/vendor_completions.d warpgauge.fish)

install(PROGRAMS scripts/warpgauge.sbatch DESTINATION share/warpgauge)
install(DIRECTORY examples results ${references} DESTINATION share/warpgauge PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs/ DESTINATION share/doc/warpgauge)
install(FILES CHANGELOG.md DESTINATION share/doc/warpgauge)
# The pages' links to examples and results follow them.
install(CODE [=[
  file(GLOB pages "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/doc/warpgauge/*.md")
  foreach(page IN LISTS pages)
    file(READ "${page}" text)
    string(REGEX REPLACE "\\(\\.\\./(examples|results)" "(../../warpgauge/\\1" text "${text}")
    string(REPLACE "](docs/" "](" text "${text}")
    file(WRITE "${page}" "${text}")
  endforeach()]=])

# The licence of a library that the programs contain: the download's file, or else Debian's.
function(_warpgauge_install_licence package downloaded debian_package)
  FetchContent_GetProperties(${package} SOURCE_DIR source)
  set(licence /usr/share/doc/${debian_package}/copyright)
  if(source)
    set(licence ${source}/${downloaded})
  endif()
  install(FILES ${licence} DESTINATION share/doc/warpgauge/licences RENAME ${package}.txt OPTIONAL)
endfunction()
_warpgauge_install_licence(benchmark LICENSE libbenchmark-dev)
_warpgauge_install_licence(CLI11 LICENSE libcli11-dev)
_warpgauge_install_licence(fmt LICENSE libfmt-dev)
_warpgauge_install_licence(nlohmann_json LICENSE.MIT nlohmann-json3-dev)
_warpgauge_install_licence(pcre2 LICENCE libpcre2-dev)
_warpgauge_install_licence(rapidjson license.txt rapidjson-dev)

set(device cpu)
if(WARPGAUGE_HAS_CUDA)
  set(device cuda${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})
endif()
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME warpgauge-${PROJECT_VERSION}-${device}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
