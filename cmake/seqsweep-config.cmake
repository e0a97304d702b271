# Defines seqsweep::seqsweep. The libraries are static, so what they were built on must be found too.
enable_language(C)
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
