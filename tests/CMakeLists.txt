find_package(doctest REQUIRED)
# The reference tells local time by another library than stemdb does.
find_library(STEMDB_CCTZ_LIBRARY cctz REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(stemdb_test_support STATIC ${support_sources})
# It must be the first to include doctest.
set_source_files_properties(support/main.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(stemdb_test_support PUBLIC stemdb_internals doctest::doctest ${STEMDB_CCTZ_LIBRARY})

# Builds the calling folder's .cc files into the test program NAME_test, with any further libraries.
function(stemdb_add_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE stemdb_test_support ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

# Gives NAME_test the C++ blocks of a page, in order, as PAGE_example.inc, for the body of a test.
function(stemdb_add_example name page)
  set(path ${PROJECT_SOURCE_DIR}/${page})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  set(code "")
  while(text MATCHES "```cpp\n([^`]+)```(.*)")
    string(APPEND code "${CMAKE_MATCH_1}")
    set(text "${CMAKE_MATCH_2}")
  endwhile()
  if(code STREQUAL "")
    message(FATAL_ERROR "${page} has no C++ block")
  endif()
  cmake_path(GET path STEM stem)
  file(CONFIGURE OUTPUT ${stem}_example.inc CONTENT "${code}" @ONLY)
  target_include_directories(${name}_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
