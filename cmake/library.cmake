# The library. `stemdb` shows the public API alone; `stemdb_internals` is the same code with its
# private headers, for tests and benchmarks.

include(${CMAKE_CURRENT_LIST_DIR}/stemdb-dependencies.cmake)
find_package(FlatBuffers CONFIG REQUIRED NAMES flatbuffers FlatBuffers)
find_package(xsimd REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(STEMDB_UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(STEMDB_LMDB_INCLUDE_DIR lmdb.h REQUIRED)
find_path(STEMDB_ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_path(STEMDB_STEMMER_INCLUDE_DIR libstemmer.h REQUIRED)
find_path(STEMDB_UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_path(STEMDB_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

set(generated_dir ${PROJECT_BINARY_DIR}/generated)
file(GLOB_RECURSE record_schemas CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/storage/*.fbs)
foreach(schema IN LISTS record_schemas)
  cmake_path(GET schema STEM name)
  set(header ${generated_dir}/${name}_generated.h)
  add_custom_command(
    OUTPUT ${header}
    COMMAND flatbuffers::flatc --cpp --cpp-std c++17 --scoped-enums -o ${generated_dir} ${schema}
    DEPENDS ${schema})
  list(APPEND record_headers ${header})
endforeach()
add_custom_target(stemdb_generated DEPENDS ${record_headers})

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/storage/*.cc ${PROJECT_SOURCE_DIR}/query/*.cc
  ${PROJECT_SOURCE_DIR}/engine/*.cc)

# A file named *_avx512.cc, *_avx2.cc, *_sse2.cc or *_neon.cc is built for that instruction set, and
# is chosen at run time. It is optimised in every build type, and above the baseline left without
# sanitizers, since an inline function that it emitted could replace the baseline's copy at link time.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  list(FILTER library_sources EXCLUDE REGEX "_neon\\.cc$")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  list(FILTER library_sources EXCLUDE REGEX "_(avx512|avx2|sse2)\\.cc$")
else()
  message(FATAL_ERROR "stemdb runs on x86-64 and AArch64, not on ${CMAKE_SYSTEM_PROCESSOR}")
endif()
# The baseline keeps ASan, which watches what the kernels read. UBSan would take a minute over it.
set(flags_sse2 -fno-sanitize=undefined)
set(flags_avx2 -mavx2 -fno-sanitize=all)
set(flags_avx512 -mavx512f -mavx512cd -mavx512dq -mavx512bw -fno-sanitize=all)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # False alarms from g++ 12's own AVX-512 header.
  list(APPEND flags_avx512 -Wno-uninitialized -Wno-maybe-uninitialized)
endif()
foreach(source IN LISTS library_sources)
  if(source MATCHES "_(avx512|avx2|sse2|neon)\\.cc$")
    set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS -O2 ${flags_${CMAKE_MATCH_1}})
  endif()
endforeach()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # At -O2, g++ otherwise vectorises only loops of known length, and blocks are encoded by others.
  set(vectorise -fvect-cost-model=cheap)
endif()

set(system_libraries stemdb::lmdb stemdb::zstd stemdb::stemmer stemdb::utf8proc absl::time
  fmt::fmt Threads::Threads)

add_library(stemdb_objects OBJECT ${library_sources})
target_compile_options(stemdb_objects PRIVATE ${vectorise})
add_dependencies(stemdb_objects stemdb_generated)
target_include_directories(stemdb_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR})
target_include_directories(stemdb_objects SYSTEM PUBLIC
  ${generated_dir} ${STEMDB_LMDB_INCLUDE_DIR} ${STEMDB_XXHASH_INCLUDE_DIR} ${STEMDB_UTF8_INCLUDE_DIR}
  ${STEMDB_ZSTD_INCLUDE_DIR} ${STEMDB_STEMMER_INCLUDE_DIR} ${STEMDB_UTF8PROC_INCLUDE_DIR}
  $<TARGET_PROPERTY:flatbuffers::flatbuffers,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(stemdb_objects PUBLIC ${system_libraries})
# Debian's xsimd target links xtl, which it does not define.
target_include_directories(stemdb_objects SYSTEM PRIVATE
  $<TARGET_PROPERTY:xsimd,INTERFACE_INCLUDE_DIRECTORIES>
  $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
set_property(SOURCE ${PROJECT_SOURCE_DIR}/engine/store/store.cc
  PROPERTY COMPILE_DEFINITIONS STEMDB_VERSION="${PROJECT_VERSION}")

add_library(stemdb $<TARGET_OBJECTS:stemdb_objects>)
add_library(stemdb::stemdb ALIAS stemdb)
target_compile_features(stemdb PUBLIC cxx_std_20)
target_include_directories(stemdb PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(stemdb PRIVATE ${system_libraries})

# Before 1.0, each minor version may change the binary interface.
function(stemdb_set_binary_interface target)
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(BUILD_SHARED_LIBS)
    set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
    set_property(TARGET ${target} PROPERTY LINK_DEPENDS ${exports})
  endif()
endfunction()
stemdb_set_binary_interface(stemdb)

add_library(stemdb_internals STATIC EXCLUDE_FROM_ALL)
target_link_libraries(stemdb_internals PUBLIC stemdb_objects)
