cmake_minimum_required(VERSION 3.25)
project(stemdb VERSION 0.1.0 DESCRIPTION "An embedded database for episodic memory" LANGUAGES CXX)

option(STEMDB_BUILD_TOOLS "Build the stemdb command" ${PROJECT_IS_TOP_LEVEL})
option(STEMDB_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(STEMDB_BUILD_BENCH "Build the benchmarks" OFF)
option(STEMDB_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Scores must not depend on whether the CPU fuses multiply and add.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # g++ 12 drops the rounding from pairs of (double)(float)x when it vectorises them.
  add_compile_options(-fno-tree-slp-vectorize)
endif()
if(STEMDB_WERROR)
  add_compile_options(-Werror)
endif()

include(cmake/library.cmake)

if(STEMDB_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
if(STEMDB_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(STEMDB_BUILD_BENCH)
  add_subdirectory(bench)
endif()
