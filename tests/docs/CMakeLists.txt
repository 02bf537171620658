# The code in the README and the docs. harness.py tells how a page marks its blocks.

foreach(library IN ITEMS tactus_trace tactus_checkpoint tactus_remote tactus_mpi tactus_fmi)
    if(NOT TARGET ${library})
        tactus_leave_out("the tests of the docs" ${library})
        return()
    endif()
endforeach()

set(harness ${CMAKE_CURRENT_SOURCE_DIR}/harness.py)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_directory_properties(PROPERTIES CMAKE_CONFIGURE_DEPENDS "${pages};${harness}")

# A page's program is compiled at each stage, before it uses all that it declares.
add_compile_options(-O0 -Wno-unused)

# The programs are built by a test, so that a run without the label spends nothing on them.
add_custom_target(doc_programs DEPENDS espresso_library espresso_fmu)
add_test(NAME docs_build COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target doc_programs)
set_tests_properties(docs_build PROPERTIES LABELS docs FIXTURES_SETUP doc_programs RUN_SERIAL ON)

foreach(page IN LISTS pages)
    execute_process(COMMAND ${Python3_EXECUTABLE} ${harness} extract ${page} ${CMAKE_CURRENT_BINARY_DIR}
                    OUTPUT_VARIABLE sources COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(sources UNIX_COMMAND "${sources}")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM program)
        tactus_program(${program} SOURCES ${CMAKE_CURRENT_BINARY_DIR}/${source} LIBRARIES ${libraries})
        add_dependencies(doc_programs ${program})
        if(program MATCHES "^doc_libraries")
            target_link_libraries(${program} PRIVATE tactus::host)
        endif()
    endforeach()

    cmake_path(GET page STEM name)
    add_test(NAME docs_${name} COMMAND Python3::Interpreter ${harness} check ${page}
                                       ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_BINARY_DIR}/examples)
    set_tests_properties(docs_${name} PROPERTIES LABELS docs FIXTURES_REQUIRED doc_programs)
endforeach()

# Its program is a job of one rank, which needs no daemon and no network.
set_tests_properties(docs_mpi PROPERTIES ENVIRONMENT
    "OMPI_MCA_ess_singleton_isolated=1;OMPI_MCA_pml=ob1;OMPI_MCA_btl=self;OMPI_MCA_oob_tcp_if_include=lo")
