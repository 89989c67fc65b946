# What the library links. It is installed too, since users of a static build must link the same.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

# Neither of these has a CMake package.
find_library(STEMDB_LMDB_LIBRARY lmdb REQUIRED)
find_library(STEMDB_CCTZ_LIBRARY cctz REQUIRED)
if(NOT TARGET stemdb::lmdb)
  add_library(stemdb::lmdb UNKNOWN IMPORTED)
  set_property(TARGET stemdb::lmdb PROPERTY IMPORTED_LOCATION ${STEMDB_LMDB_LIBRARY})
  add_library(stemdb::cctz UNKNOWN IMPORTED)
  set_property(TARGET stemdb::cctz PROPERTY IMPORTED_LOCATION ${STEMDB_CCTZ_LIBRARY})
endif()
