# What the library links. It is installed too, since users of a static build must link the same.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(absl REQUIRED)

# These have no CMake package, or have one only in some distributions.
foreach(name lmdb zstd stemmer utf8proc)
  string(TOUPPER STEMDB_${name}_LIBRARY location)
  find_library(${location} ${name} REQUIRED)
  if(NOT TARGET stemdb::${name})
    add_library(stemdb::${name} UNKNOWN IMPORTED)
    set_property(TARGET stemdb::${name} PROPERTY IMPORTED_LOCATION ${${location}})
  endif()
endforeach()
