# What the library links. It is installed too, since users of a static build must link the same.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(absl REQUIRED)

# LMDB has no CMake package.
find_library(STEMDB_LMDB_LIBRARY lmdb REQUIRED)
if(NOT TARGET stemdb::lmdb)
  add_library(stemdb::lmdb UNKNOWN IMPORTED)
  set_property(TARGET stemdb::lmdb PROPERTY IMPORTED_LOCATION ${STEMDB_LMDB_LIBRARY})
endif()
