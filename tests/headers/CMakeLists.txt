# One source, which uses every macro of the engine, as C11 and as C++17.
tactus_test(macros_test)
tactus_test(macros_cpp_test SOURCES macros_test.cpp)
set_target_properties(macros_cpp_test PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)

# Without optimisation, compilers warn of other things.
add_library(macros_unoptimised OBJECT macros_test.c)
target_compile_options(macros_unoptimised PRIVATE -O0)
target_include_directories(macros_unoptimised PRIVATE ..)
target_link_libraries(macros_unoptimised PRIVATE tactus PkgConfig::CMOCKA)

tactus_test(defaults_test)

# The libraries take the engine from the program that loads them.
function(namesake name gain)
    add_library(${name} SHARED namesake.c)
    target_compile_definitions(${name} PRIVATE ENTRY=add_${name} GAIN=${gain})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
endfunction()
namesake(doubler 2)
namesake(tripler 3)
tactus_test(namesake_test LIBRARIES doubler tripler)

tactus_test(inference_test)
tactus_test(inference_cpp_test SOURCES inference_test.cpp)
set_target_properties(inference_cpp_test PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
