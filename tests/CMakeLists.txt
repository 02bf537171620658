pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_subdirectory(compile_fail)
if(TACTUS_EXAMPLES)
    add_subdirectory(docs EXCLUDE_FROM_ALL)
endif()
if(TACTUS_FUZZ)
    add_subdirectory(fuzz)
endif()

add_subdirectory(queue)
if(TARGET tactus_remote)
    add_subdirectory(remote)
endif()
