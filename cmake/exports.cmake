# Writes to MAP the version script of a shared library, from the symbols of its static LIBRARY.
#
# What the public headers declare has default visibility, and is exported. The rest is hidden, but
# for what the project's other ARCHIVES call: that gets the version TACTUS_PRIVATE.

cmake_minimum_required(VERSION 3.22)

# The global names in those files whose line of `readelf` has that visibility and section.
function(find_symbols result files visibility_and_section)
    execute_process(COMMAND ${READELF} --syms --wide ${files} OUTPUT_VARIABLE table
                    COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "(GLOBAL|WEAK) +${visibility_and_section} [^\n]+" names "${table}")
    list(TRANSFORM names REPLACE ".* " "")
    set(${result} ${names} PARENT_SCOPE)
endfunction()

find_symbols(public ${LIBRARY} "DEFAULT +[0-9]+")
find_symbols(private ${LIBRARY} "PROTECTED +[0-9]+")
list(REMOVE_ITEM ARCHIVES ${LIBRARY})
if(ARCHIVES)
    find_symbols(wanted "${ARCHIVES}" "[A-Z]+ +UND")
endif()

set(public_lines "")
set(private_lines "")
foreach(name IN LISTS public)
    string(APPEND public_lines "    ${name};\n")
endforeach()
foreach(name IN LISTS private)
    if(name IN_LIST wanted)
        string(APPEND private_lines "    ${name};\n")
    endif()
endforeach()
file(WRITE ${MAP} "TACTUS {\n${public_lines}};\nTACTUS_PRIVATE {\n${private_lines}};\n"
                  "TACTUS_HIDDEN {\n    local: *;\n};\n")
