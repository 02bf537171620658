# One source, which uses every macro of the engine, as C11 and as C++17.
tactus_test(macros_test)
tactus_test(macros_cpp_test SOURCES macros_test.cpp)
set_target_properties(macros_cpp_test PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)

# Without optimisation, compilers warn of other things.
add_library(macros_unoptimised OBJECT macros_test.c)
target_compile_options(macros_unoptimised PRIVATE -O0)
target_include_directories(macros_unoptimised PRIVATE ..)
target_link_libraries(macros_unoptimised PRIVATE tactus PkgConfig::CMOCKA)
