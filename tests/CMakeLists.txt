# These two are here so that the linter knows how to read them. scripts/fuzz builds the first, with clang.
add_executable(seqsweep_fuzz fuzz/fuzz.cpp)
target_link_libraries(seqsweep_fuzz PRIVATE seqsweep_store)
target_link_options(seqsweep_fuzz PRIVATE -fsanitize=fuzzer)
add_executable(seqsweep_example ${PROJECT_SOURCE_DIR}/examples/encoder/longest_run.cpp)
target_link_libraries(seqsweep_example PRIVATE seqsweep_cli)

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
