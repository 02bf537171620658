cmake_minimum_required(VERSION 3.22)
project(tactus VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Discrete-event simulation with the same result on any number of threads")

option(TACTUS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TACTUS_EXAMPLES "Build the examples and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(TACTUS_WERROR "Treat warnings as errors" OFF)
option(TACTUS_FUZZ "Instrument everything for libFuzzer, and build the fuzzers (clang)" OFF)
set(TACTUS_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/targets.cmake)

add_subdirectory(src)
if(TACTUS_EXAMPLES)
    add_subdirectory(examples)
    add_subdirectory(bench)
endif()
if(TACTUS_TESTS)
    enable_testing()
    enable_language(CXX)
    find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
    add_subdirectory(tests)
endif()
