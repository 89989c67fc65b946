# Each example takes the path of a new store. Its test compares what it prints with NAME.txt.
foreach(name robot agent home)
  add_executable(example_${name} ${name}.cc)
  target_link_libraries(example_${name} PRIVATE stemdb::stemdb)
  if(STEMDB_BUILD_TESTS)
    add_test(NAME example_${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/packages/run-example
      $<TARGET_FILE:example_${name}> ${CMAKE_CURRENT_SOURCE_DIR}/${name}.txt)
  endif()
endforeach()
