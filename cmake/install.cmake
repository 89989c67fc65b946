# What `cmake --install` puts in place. Every path in it is relative, so the tree can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

get_target_property(library_type stemdb TYPE)

install(TARGETS stemdb EXPORT stemdb-targets
  ARCHIVE COMPONENT development
  LIBRARY COMPONENT runtime NAMELINK_COMPONENT development
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/stemdb TYPE INCLUDE COMPONENT development PATTERN io.h EXCLUDE)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/stemdb)
configure_file(cmake/stemdb-config.cmake.in package/stemdb-config.cmake @ONLY)
# A project that asks for an earlier release still builds. The changelog has any steps that it needs.
write_basic_package_version_file(package/stemdb-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT stemdb-targets NAMESPACE stemdb:: DESTINATION ${package_dir} COMPONENT development)
install(FILES
  ${PROJECT_BINARY_DIR}/package/stemdb-config.cmake
  ${PROJECT_BINARY_DIR}/package/stemdb-config-version.cmake
  cmake/stemdb-dependencies.cmake
  DESTINATION ${package_dir} COMPONENT development)

file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pkgconfig_to_prefix ${pkgconfig_to_prefix})
file(RELATIVE_PATH prefix_to_libraries ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_headers ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(library_type STREQUAL "STATIC_LIBRARY")
  # Not Libs.private, which `pkg-config --libs` leaves out even when there is no shared library.
  set(static_link_flags "-llmdb -lzstd -lstemmer -lutf8proc -labsl_time -labsl_time_zone -lfmt -pthread")
  set(static_io_link_flags "-lcsv -lsimdjson -ltomlplusplus -lz")
endif()
configure_file(cmake/stemdb.pc.in package/stemdb.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/stemdb.pc
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)

if(TARGET stemdb_io)
  set_property(TARGET stemdb_io APPEND PROPERTY INSTALL_RPATH $ORIGIN)
  install(TARGETS stemdb_io EXPORT stemdb-io-targets
    ARCHIVE COMPONENT development
    LIBRARY COMPONENT runtime NAMELINK_COMPONENT development)
  install(FILES include/stemdb/io.h
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/stemdb COMPONENT development)
  install(EXPORT stemdb-io-targets NAMESPACE stemdb:: DESTINATION ${package_dir} COMPONENT development)
  install(FILES cmake/stemdb-io-dependencies.cmake DESTINATION ${package_dir} COMPONENT development)
  configure_file(cmake/stemdb-io.pc.in package/stemdb-io.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/stemdb-io.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
endif()

if(STEMDB_BUILD_TOOLS)
  if(library_type STREQUAL "SHARED_LIBRARY")
    file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET stemdb_cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_libraries})
  endif()
  install(TARGETS stemdb_cli COMPONENT runtime)
  install(FILES ${PROJECT_BINARY_DIR}/stemdb.1
    DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT runtime)
endif()
install(DIRECTORY docs/ TYPE DOC COMPONENT runtime)
