# Compiles the part of a target that lies in one layer as one file, and likewise Arrow, fields, episodes
# and upkeep. Most of a small file's time goes on the standard headers, so this makes a first build, and
# clang-tidy, several times quicker. The price is that names private to a file must differ in a unit.

function(stemdb_unite_sources directory)
  get_property(targets DIRECTORY ${directory} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cc$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory})
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
      string(REGEX MATCH "^engine/(arrow|fields|episodes|upkeep)|^[^/]+" unit ${path})
      string(MAKE_C_IDENTIFIER ${unit} group)
      set_source_files_properties(${source} DIRECTORY ${directory} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
  get_property(children DIRECTORY ${directory} PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    stemdb_unite_sources(${child})
  endforeach()
endfunction()

stemdb_unite_sources(${PROJECT_SOURCE_DIR})
