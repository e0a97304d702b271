cmake_minimum_required(VERSION 3.22)
project(my_seqsweep LANGUAGES CXX)

find_package(seqsweep REQUIRED)
add_executable(my_seqsweep longest_run.cpp)
target_link_libraries(my_seqsweep PRIVATE seqsweep::seqsweep)
