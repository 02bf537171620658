# Zips a DESCRIPTION and the CODE for a PLATFORM into an FMU, with the shared libraries that the
# code needs beside it, except the system's own, and the licence notices of all those.

cmake_minimum_required(VERSION 3.22)

set(folder ${FMU}.unpacked)
set(binaries ${folder}/binaries/${PLATFORM})
file(REMOVE_RECURSE ${folder})
file(COPY ${CODE} DESTINATION ${binaries})
file(COPY_FILE ${DESCRIPTION} ${folder}/modelDescription.xml)

find_file(license LICENSE PATHS ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/..
          NO_DEFAULT_PATH REQUIRED)
file(READ ${license} text)
set(notices ${folder}/documentation/licenses/license.txt)
file(WRITE ${notices} "The notices of the libraries in this FMU.\n\n==== Tactus\n\n${text}")

# Debian names a package after its library, as libuv1 for libuv.so.1. Others leave out the number.
function(add_notice name)
    string(REPLACE ".so." "" package ${name})
    string(REGEX REPLACE "^lib|\\.so.*" "" stem ${name})
    file(GLOB found /usr/share/doc/${package}/copyright /usr/share/doc/${package}t64/copyright
         /usr/share/licenses/lib${stem}/* /usr/share/licenses/${stem}/*
         /usr/share/licenses/${stem}-libs/*)
    if(NOT found)
        message(WARNING "${FMU} carries ${name}, whose licence notice was not found. Add it under "
                        "documentation/licenses before you pass the FMU on.")
    endif()
    foreach(notice IN LISTS found)
        file(READ ${notice} text)
        file(APPEND ${notices} "\n==== ${name}\n\n${text}")
    endforeach()
endfunction()

file(GET_RUNTIME_DEPENDENCIES MODULES ${CODE} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|[a-z]+san))\\.so")
foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(COPY_FILE ${library} ${binaries}/${name})
    add_notice(${name})
endforeach()

file(GLOB_RECURSE files RELATIVE ${folder} ${folder}/*)
execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${FMU} --format=zip ${files}
                WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${folder})
