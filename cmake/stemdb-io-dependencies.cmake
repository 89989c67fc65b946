# What stemdb::io links. It is installed too, since users of a static build must link the same.
# Sets stemdb_io_missing to those that are not there, which a user of the core alone may ignore.

find_package(simdjson QUIET)
find_package(tomlplusplus QUIET)
find_package(ZLIB QUIET)

# libcsv has no CMake package.
find_library(STEMDB_CSV_LIBRARY csv)
if(STEMDB_CSV_LIBRARY AND NOT TARGET stemdb::csv)
  add_library(stemdb::csv UNKNOWN IMPORTED)
  set_property(TARGET stemdb::csv PROPERTY IMPORTED_LOCATION ${STEMDB_CSV_LIBRARY})
endif()

set(stemdb_io_missing "")
if(NOT STEMDB_CSV_LIBRARY)
  list(APPEND stemdb_io_missing libcsv)
endif()
if(NOT simdjson_FOUND)
  list(APPEND stemdb_io_missing simdjson)
endif()
if(NOT tomlplusplus_FOUND)
  list(APPEND stemdb_io_missing toml++)
endif()
if(NOT ZLIB_FOUND)
  list(APPEND stemdb_io_missing zlib)
endif()
