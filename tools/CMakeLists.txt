# The stemdb command. It uses the public API, and io/text.

find_package(CLI11 REQUIRED)

# Everything but main(), so that tests can link it. Other folders hold programs of their own.
set(folders cli commands demo output)
list(TRANSFORM folders APPEND /*.cc)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders})
add_library(stemdb_tools STATIC ${sources})
target_link_libraries(stemdb_tools PUBLIC stemdb_io_text stemdb_io PRIVATE CLI11::CLI11)

add_executable(stemdb_cli main.cc)
target_link_libraries(stemdb_cli PRIVATE stemdb_tools)
set_target_properties(stemdb_cli PROPERTIES OUTPUT_NAME stemdb)
if(STEMDB_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # The tests start it thousands of times, and this halves each start.
  target_link_options(stemdb_cli PRIVATE -static-libasan -static-libubsan -no-pie)
endif()

add_subdirectory(report)
if(STEMDB_INSTALL)
  add_subdirectory(manual)
endif()
