file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(stemdb_episodes_bench ${sources} ${PROJECT_SOURCE_DIR}/tools/demo/home.cc)
target_include_directories(stemdb_episodes_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(stemdb_episodes_bench PRIVATE stemdb::stemdb fmt::fmt)
