tactus_program(traveller LIBRARIES tactus_cli)
tactus_program(errand LIBRARIES tactus_cli)

# For left_out.cmake. Other builds never make it, but clang-tidy learns its flags.
get_filename_component(platform "${CMAKE_TOOLCHAIN_FILE}" NAME_WE)
set(left_out ${CMAKE_CURRENT_SOURCE_DIR}/left_out/${platform}.txt)
set(left_out ${left_out} PARENT_SCOPE)
add_library(skip STATIC EXCLUDE_FROM_ALL skip.c)
target_compile_definitions(skip PRIVATE LEFT_OUT="${left_out}")
target_include_directories(skip PRIVATE ..)
