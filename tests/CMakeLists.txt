find_package(GTest CONFIG QUIET)
find_package(rapidcheck CONFIG QUIET)
if(NOT GTest_FOUND OR NOT rapidcheck_FOUND)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(seqsweep_tests ${sources})
target_link_libraries(seqsweep_tests PRIVATE seqsweep_run seqsweep_analysis GTest::gmock GTest::gtest_main rapidcheck)
target_compile_definitions(seqsweep_tests PRIVATE SEQSWEEP_TEST_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_compile_options(seqsweep_tests PRIVATE -O0)
target_precompile_headers(seqsweep_tests PRIVATE <gmock/gmock.h> <fmt/format.h>
                          ${PROJECT_SOURCE_DIR}/include/seqsweep/serialization.hpp)
add_test(NAME unit COMMAND seqsweep_tests)
