# A project that uses stemdb: installed, or fetched if STEMDB_GIT_URL is set. With STEMDB_BUILD_IO,
# it uses stemdb::io too.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(STEMDB_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(stemdb GIT_REPOSITORY ${STEMDB_GIT_URL} GIT_TAG ${STEMDB_GIT_TAG})
  FetchContent_MakeAvailable(stemdb)
elseif(STEMDB_BUILD_IO)
  find_package(stemdb 0.2 REQUIRED COMPONENTS io)
else()
  find_package(stemdb 0.1 REQUIRED)
endif()

add_executable(consumer main.cc)
target_link_libraries(consumer PRIVATE stemdb::stemdb)

if(STEMDB_BUILD_IO)
  add_executable(importer importer.cc)
  target_link_libraries(importer PRIVATE stemdb::io)
endif()
