# Zips a DESCRIPTION and the CODE for a PLATFORM into an FMU, with the shared libraries that the
# code needs beside it, except the system's own.

cmake_minimum_required(VERSION 3.22)

set(folder ${FMU}.unpacked)
set(binaries ${folder}/binaries/${PLATFORM})
file(REMOVE_RECURSE ${folder})
file(COPY ${CODE} DESTINATION ${binaries})
file(COPY_FILE ${DESCRIPTION} ${folder}/modelDescription.xml)

file(GET_RUNTIME_DEPENDENCIES MODULES ${CODE} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|[a-z]+san))\\.so")
foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(COPY_FILE ${library} ${binaries}/${name})
endforeach()

file(GLOB_RECURSE files RELATIVE ${folder} ${folder}/*)
execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${FMU} --format=zip ${files}
                WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${folder})
