# The Python package. pip builds it through pyproject.toml; a plain CMake build leaves it in
# python/ under the build folder, for PYTHONPATH.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cc)
pybind11_add_module(stemdb_python MODULE NO_EXTRAS ${sources})
target_include_directories(stemdb_python PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(stemdb_python PRIVATE stemdb_io)
# Another stemdb in the same process must not bind to this one's symbols.
target_link_options(stemdb_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${PROJECT_BINARY_DIR}/python/stemdb)
set_target_properties(stemdb_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  install(TARGETS stemdb_python DESTINATION stemdb)
else()
  file(MAKE_DIRECTORY ${package}/spark)
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/stemdb stemdb/*.py*
    stemdb/spark/*.py)
  foreach(module IN LISTS modules ITEMS py.typed)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/stemdb/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
