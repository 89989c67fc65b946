# The report's code, and its page as a string. Chart.js is copied in from the system at build time.

find_package(nlohmann_json REQUIRED)
find_file(STEMDB_CHART_JS chart.min.js PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
  PATH_SUFFIXES share/javascript/chart.js DOC "chart.min.js of Chart.js 3" REQUIRED)

set(scripts parts.js time.js bars.js activity.js channels.js ground.js map.js map_controls.js
  places.js timeline.js comparison.js episodes.js main.js)
list(TRANSFORM scripts PREPEND page/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  ${STEMDB_CHART_JS} page/page.html page/style.css ${scripts})

file(READ ${STEMDB_CHART_JS} chart_js)
file(READ page/style.css style)
set(script "")
foreach(file IN LISTS scripts)
  file(READ ${file} text)
  string(APPEND script "${text}")
endforeach()
file(READ page/page.html page)
string(CONFIGURE "${page}" page @ONLY)
configure_file(template.cc.in template.cc @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
target_sources(stemdb_tools PRIVATE ${sources} ${CMAKE_CURRENT_BINARY_DIR}/template.cc)
target_link_libraries(stemdb_tools PRIVATE nlohmann_json::nlohmann_json)
