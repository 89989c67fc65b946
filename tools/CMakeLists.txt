# The stemdb command. It uses the public API alone.

find_package(CLI11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(tomlplusplus REQUIRED)
find_library(STEMDB_CSV_LIBRARY csv REQUIRED)

# Everything but main(), so that tests can link it. Other folders hold programs of their own.
set(folders cli commands demo formats import)
list(TRANSFORM folders APPEND /*.cc)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders})
add_library(stemdb_tools STATIC ${sources})
target_include_directories(stemdb_tools PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(stemdb_tools SYSTEM PRIVATE
  ${STEMDB_UTF8_INCLUDE_DIR} ${STEMDB_XXHASH_INCLUDE_DIR})
target_link_libraries(stemdb_tools PUBLIC fmt::fmt Threads::Threads PRIVATE
  CLI11::CLI11 simdjson::simdjson tomlplusplus::tomlplusplus ${STEMDB_CSV_LIBRARY})

add_executable(stemdb_cli main.cc)
target_link_libraries(stemdb_cli PRIVATE stemdb_tools stemdb)
set_target_properties(stemdb_cli PROPERTIES OUTPUT_NAME stemdb)

add_subdirectory(report)
if(STEMDB_INSTALL)
  add_subdirectory(manual)
endif()
