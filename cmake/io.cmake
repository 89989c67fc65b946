# stemdb::io: import, and schemas as TOML. It uses the public API alone.

include(${CMAKE_CURRENT_LIST_DIR}/stemdb-io-dependencies.cmake)
if(stemdb_io_missing)
  list(JOIN stemdb_io_missing ", " missing)
  message(FATAL_ERROR "stemdb::io, the command and Python need ${missing}; see docs/install.md")
endif()

# io/text serves the command too. A shared stemdb::io hides it, so each links these objects.
file(GLOB text_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/io/text/*.cc)
add_library(stemdb_io_text OBJECT ${text_sources})
target_include_directories(stemdb_io_text PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(stemdb_io_text SYSTEM PUBLIC
  ${STEMDB_UTF8_INCLUDE_DIR} ${STEMDB_XXHASH_INCLUDE_DIR} ${STEMDB_ZSTD_INCLUDE_DIR})
target_link_libraries(stemdb_io_text PUBLIC fmt::fmt PRIVATE simdjson::simdjson ZLIB::ZLIB stemdb::zstd)

file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/io/*.cc)
list(REMOVE_ITEM io_sources ${text_sources})
add_library(stemdb_io ${io_sources} $<TARGET_OBJECTS:stemdb_io_text>)
add_library(stemdb::io ALIAS stemdb_io)
target_include_directories(stemdb_io PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(stemdb_io PUBLIC stemdb PRIVATE
  fmt::fmt Threads::Threads simdjson::simdjson tomlplusplus::tomlplusplus stemdb::csv
  ZLIB::ZLIB stemdb::zstd)
set_target_properties(stemdb_io PROPERTIES EXPORT_NAME io)
stemdb_set_binary_interface(stemdb_io)
