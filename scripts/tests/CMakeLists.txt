# Each function named test_* in a *_test.sh is one CTest test. One whose first line ends in
# "# long" or "# gpu" has that label.
file(GLOB scripts CONFIGURE_DEPENDS *_test.sh)
foreach(script IN LISTS scripts)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  get_filename_component(suite ${script} NAME_WE)
  file(STRINGS ${script} functions REGEX "^test_[a-z0-9_]+\\(\\)")
  foreach(line IN LISTS functions)
    string(REGEX REPLACE "^test_([a-z0-9_]+).*" "\\1" name "${line}")
    set(labels scripts)
    if(line MATCHES "# (long|gpu)$")
      list(APPEND labels ${CMAKE_MATCH_1})
    endif()
    add_test(NAME ${suite}.${name}
             COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/driver.sh ${script} test_${name})
    set_tests_properties(${suite}.${name} PROPERTIES
      LABELS "${labels}" SKIP_RETURN_CODE 77 TIMEOUT 900
      ENVIRONMENT "SOURCE_DIR=${PROJECT_SOURCE_DIR};BUILD_DIR=${PROJECT_BINARY_DIR}")
    if("gpu" IN_LIST labels)
      set_tests_properties(${suite}.${name} PROPERTIES RESOURCE_LOCK gpu)
    endif()
  endforeach()
endforeach()
