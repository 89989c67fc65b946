find_package(pugixml REQUIRED)

add_library(stemdb_lobby STATIC caviar.cc coding.cc experiments.cc)
target_include_directories(stemdb_lobby PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(stemdb_lobby PUBLIC stemdb::stemdb fmt::fmt PRIVATE pugixml::pugixml)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  # GAM spends its time counting bits.
  target_compile_options(stemdb_lobby PRIVATE -mpopcnt)
endif()

add_executable(stemdb_paper main.cc)
target_link_libraries(stemdb_paper PRIVATE stemdb_lobby)
