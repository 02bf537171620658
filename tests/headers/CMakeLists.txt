# One source, which uses every macro of the engine, as C11 and as C++17.
tactus_test(macros_test)
tactus_test(macros_cpp_test SOURCES macros_test.cpp)
set_target_properties(macros_cpp_test PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
