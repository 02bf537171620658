# How every target of the project is compiled.

find_package(PkgConfig REQUIRED)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion
                    $<$<BOOL:${TACTUS_WERROR}>:-Werror>)
if(TACTUS_SANITIZE)
    add_compile_options(-fsanitize=${TACTUS_SANITIZE} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${TACTUS_SANITIZE})
endif()
if(TACTUS_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# tactus_library(NAME): a library whose sources are added with target_sources().
function(tactus_library name)
    add_library(${name})
    set_property(GLOBAL APPEND PROPERTY TACTUS_LIBRARIES ${name})
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/include
                                       PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

# tactus_program(NAME [SOURCES file...] [LIBRARIES target...]): SOURCES defaults to NAME.c.
function(tactus_program name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
    if(NOT ARG_SOURCES)
        set(ARG_SOURCES ${name}.c)
    endif()
    add_executable(${name} ${ARG_SOURCES})
    target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} tactus)
endfunction()

# tactus_test(NAME ...): a cmocka program, with the arguments of tactus_program().
function(tactus_test name)
    tactus_program(${name} ${ARGN})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
endfunction()
