# The C++ peers. This is a project of its own, which bench/compare builds.
cmake_minimum_required(VERSION 3.20)
project(peers CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_compile_options(-Wall -Wextra -Wpedantic)

find_library(SYSTEMC systemc REQUIRED)

add_executable(priority-queue priority_queue.cpp)
add_executable(systemc systemc/main.cpp)
target_compile_definitions(systemc PRIVATE SC_INCLUDE_DYNAMIC_PROCESSES)
target_link_libraries(systemc PRIVATE ${SYSTEMC})
