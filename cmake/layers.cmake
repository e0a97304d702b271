add_library(seqsweep_options INTERFACE)
target_include_directories(seqsweep_options INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}/src>"
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(seqsweep_options INTERFACE cxx_std_20)
add_compile_options(-Wall -Wextra -Wshadow -fno-math-errno $<$<BOOL:${SEQSWEEP_WARNINGS_AS_ERRORS}>:-Werror>)
target_link_libraries(seqsweep_options INTERFACE Boost::serialization fmt::fmt Threads::Threads)

# The baseline runs on any x86 CPU since 2009. Wider kernels are chosen at run time. Kernels keep vectors
# in arrays, which Arm's scalable vectors do not allow, so Arm uses NEON.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(seqsweep_options INTERFACE -march=x86-64-v2)
endif()
target_compile_definitions(seqsweep_options INTERFACE HWY_WANT_AVX3_DL HWY_DISABLE_PCLMUL_AES
                           "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
add_library(seqsweep_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(seqsweep_precompiled PRIVATE seqsweep_options)
target_precompile_headers(seqsweep_precompiled PRIVATE <algorithm> <cmath> <filesystem> <functional> <map>
                          <numeric> <optional> <span> <unordered_map> <fmt/format.h>
                          ${PROJECT_SOURCE_DIR}/include/seqsweep/serialization.hpp)

# seqsweep_layer(NAME [ABOVE layer] [USES libraries...]) builds every source file under src/NAME.
function(seqsweep_layer name)
  cmake_parse_arguments(LAYER "" "ABOVE" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main.cpp$")
  add_library(seqsweep_${name} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY SEQSWEEP_LAYERS seqsweep_${name})
  target_link_libraries(seqsweep_${name} PUBLIC seqsweep_options PRIVATE ${LAYER_USES})
  target_precompile_headers(seqsweep_${name} REUSE_FROM seqsweep_precompiled)
  if(LAYER_ABOVE)
    target_link_libraries(seqsweep_${name} PUBLIC seqsweep_${LAYER_ABOVE})
  endif()
endfunction()
