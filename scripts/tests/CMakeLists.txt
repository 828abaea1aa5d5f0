# Each function named test_* in a *_test.sh is one CTest test.
file(GLOB scripts CONFIGURE_DEPENDS *_test.sh)
foreach(script IN LISTS scripts)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  get_filename_component(suite ${script} NAME_WE)
  file(STRINGS ${script} functions REGEX "^test_[a-z0-9_]+\\(\\)")
  list(TRANSFORM functions REPLACE "^test_([a-z0-9_]+).*" "\\1")
  foreach(name IN LISTS functions)
    add_test(NAME ${suite}.${name}
             COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/driver.sh ${script} test_${name})
    set_tests_properties(${suite}.${name} PROPERTIES
      LABELS scripts SKIP_RETURN_CODE 77 TIMEOUT 900
      ENVIRONMENT "SOURCE_DIR=${PROJECT_SOURCE_DIR};BUILD_DIR=${PROJECT_BINARY_DIR}")
  endforeach()
endforeach()
