# How every target of the project is compiled.

find_package(PkgConfig REQUIRED)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE TAC__SHOW_MACROS) # so that warnings in our headers are seen
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion
                    $<$<BOOL:${TACTUS_WERROR}>:-Werror>)
if(WIN32)
    add_compile_definitions(WIN32_LEAN_AND_MEAN NOGDI NOUSER NOMINMAX)
    add_compile_options(-Wno-float-conversion) # which MinGW's isnan() sets off
    add_compile_options("$<$<COMPILE_LANGUAGE:C>:-include${PROJECT_SOURCE_DIR}/src/os/windows/gaps.h>")
endif()
if(TACTUS_SANITIZE)
    add_compile_options(-fsanitize=${TACTUS_SANITIZE} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${TACTUS_SANITIZE})
endif()
if(TACTUS_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

function(tactus_leave_out part needs)
    message(NOTICE "Leaving out ${part}, for want of ${needs}")
endfunction()

# tactus_library(NAME [USES tactus_other...] [NEEDS pkg-config-module...]): a static library, whose
# sources are added with target_sources(). install.cmake gives it a shared twin and a component of
# the package. If something that it uses or needs is missing, that is said and no target is made.
function(tactus_library name)
    cmake_parse_arguments(ARG "" "" "USES;NEEDS" ${ARGN})
    set(lacking "")
    foreach(used IN LISTS ARG_USES)
        if(NOT TARGET ${used})
            list(APPEND lacking ${used})
        endif()
    endforeach()
    foreach(module IN LISTS ARG_NEEDS)
        string(MAKE_C_IDENTIFIER "tactus_has_${module}" has)
        pkg_check_modules(${has} QUIET ${module})
        if(NOT ${has}_FOUND)
            list(APPEND lacking ${module})
        endif()
    endforeach()
    if(lacking)
        list(JOIN lacking " and " lacking)
        tactus_leave_out(${name} "${lacking}")
        return()
    endif()

    if(ARG_NEEDS)
        pkg_check_modules(${name}_needs REQUIRED QUIET IMPORTED_TARGET GLOBAL ${ARG_NEEDS})
        set(needed PkgConfig::${name}_needs)
    endif()

    string(REGEX REPLACE "^tactus_" "" component ${name})
    if(WIN32 AND name STREQUAL tactus) # a library of models can only call a DLL that it names
        add_library(${name} SHARED)
    else()
        add_library(${name} STATIC)
    endif()
    add_library(tactus::${component} ALIAS ${name})
    set_property(GLOBAL APPEND PROPERTY TACTUS_LIBRARIES ${name})
    # Public headers give their names default visibility; exports.cmake tells the two kinds apart.
    set_target_properties(${name} PROPERTIES EXPORT_NAME ${component} TACTUS_NEEDS "${ARG_NEEDS}"
                          C_VISIBILITY_PRESET protected POSITION_INDEPENDENT_CODE ON)
    # Two words that were just stored stall a vector load, which can double the cost of a message.
    target_compile_options(${name} PRIVATE -fno-semantic-interposition -fno-tree-slp-vectorize)
    target_compile_definitions(${name} PRIVATE TAC__ANY_RESOLUTION) # see base/resolution.h
    target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                       PRIVATE ${PROJECT_SOURCE_DIR}/src)
    if(NOT name STREQUAL tactus)
        list(APPEND ARG_USES tactus)
    endif()
    target_link_libraries(${name} PUBLIC ${ARG_USES} ${needed} m)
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

# tactus_tool(NAME ...): a program that is installed, with the arguments of tactus_program(). Its
# target is NAME_tool, and it is built into bin/ of the build folder.
function(tactus_tool name)
    tactus_program(${name}_tool ${ARGN})
    target_include_directories(${name}_tool PRIVATE ${PROJECT_SOURCE_DIR}/src)
    set_target_properties(${name}_tool PROPERTIES OUTPUT_NAME ${name}
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    if(TACTUS_INSTALL)
        install(TARGETS ${name}_tool)
    endif()
endfunction()

# tactus_test(NAME ...): a cmocka program, with the arguments of tactus_program().
function(tactus_test name)
    tactus_program(${name} ${ARGN})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
endfunction()
