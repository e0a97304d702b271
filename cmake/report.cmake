# Writes report_page.cpp: the report's page with its style, its scripts and plotly.js, so that the program
# needs no file at run time. The library is packed because every report carries a copy.
file(GLOB python_packages $ENV{CONDA_PREFIX}/lib/python3*/site-packages)
find_file(PLOTLY_JS NAMES plotly.min.js plotly.js HINTS ${python_packages} PATHS /usr/share
          PATH_SUFFIXES plotly/package_data python3-plotly REQUIRED)

function(write_report_page output)
  set(folder ${PROJECT_SOURCE_DIR}/src/analysis/report)
  file(GLOB parts ${folder}/*.html ${folder}/*.css ${folder}/*.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts} ${PLOTLY_JS})
  execute_process(COMMAND gzip -nc ${PLOTLY_JS} COMMAND base64 OUTPUT_VARIABLE LIBRARY COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${folder}/page.css STYLE)
  foreach(name widgets plots figures page)
    file(READ ${folder}/${name}.js text)
    string(APPEND SCRIPT "${text}")
  endforeach()
  file(READ ${folder}/page.html page)
  string(CONFIGURE "${page}" PAGE @ONLY)
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "analysis/report/page.hpp"

std::string_view seqsweep::report_page() {
  static const char page[] = R"page(@PAGE@)page";
  return {page, sizeof page - 1};
}
]])
endfunction()
