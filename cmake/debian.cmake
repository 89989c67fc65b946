# `cpack` makes two Debian packages: stemdb with the command, and libstemdb-dev with the libraries.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The stemdb project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL runtime development)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME stemdb)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION database)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS tzdata)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The stemdb command and its manual.")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libstemdb-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
if(BUILD_SHARED_LIBS)
  set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "stemdb (= ${PROJECT_VERSION})")
else()
  set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "liblmdb-dev, libzstd-dev, libstemmer-dev, libutf8proc-dev, libabsl-dev, libfmt-dev, tzdata")
  # Only stemdb::io needs these.
  set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_RECOMMENDS "libcsv-dev, libsimdjson-dev, libtomlplusplus-dev, zlib1g-dev")
endif()
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "The C++ libraries, with their CMake and pkg-config files.")

include(CPack)
