# Writes version.hpp, for the provenance in stores. A new commit makes CMake run again.
execute_process(COMMAND git rev-parse HEAD WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                OUTPUT_VARIABLE SEQSWEEP_COMMIT RESULT_VARIABLE git_failed
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(git_failed)
  set(SEQSWEEP_COMMIT unknown)
endif()
if(EXISTS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
endif()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/version.hpp CONTENT [[
#pragma once
#define SEQSWEEP_VERSION "@PROJECT_VERSION@"
#define SEQSWEEP_COMMIT "@SEQSWEEP_COMMIT@"
]])
