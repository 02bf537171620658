# Every C file here holds misuse that must not compile. harness.py tells how to write a case.

file(GLOB files CONFIGURE_DEPENDS *.c)
foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    add_test(NAME compile_fail_${name}
             COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/harness.py ${file}
                     ${CMAKE_C_COMPILER} ${CMAKE_CXX_COMPILER} -I${PROJECT_SOURCE_DIR}/include)
    set_tests_properties(compile_fail_${name} PROPERTIES LABELS compile_fail)
endforeach()

# Never built. clang-tidy takes its flags from here, and would otherwise guess them.
add_library(misuses OBJECT EXCLUDE_FROM_ALL ${files} ../task/crossing.c)
target_link_libraries(misuses PRIVATE tactus)

add_test(NAME model_arguments
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/model_arguments.py)
set_tests_properties(model_arguments PROPERTIES LABELS compile_fail)
