# The Python package. pip builds it through ../pyproject.toml. In any other build it is put together
# in python/ of the build folder, for the tests and the benchmarks.

find_package(Python3 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(NOT (Python3_Development.Module_FOUND AND TARGET tactus_trace AND TARGET tactus_checkpoint))
    set(needs "Python's headers, tactus_trace and tactus_checkpoint")
    if(SKBUILD)
        message(FATAL_ERROR "The Python package needs ${needs}. On Debian, install "
                            "python3-dev libuv1-dev libcbor-dev libxxhash-dev pkg-config")
    endif()
    tactus_leave_out("the Python package" "${needs}")
    return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/tactus)
add_library(tactus_python MODULE
    core/building.c
    core/engine.c
    core/files.c
    core/from_python.c
    core/messages.c
    core/module.c
    core/results.c
    core/running.c
    core/study.c
    core/to_python.c
    core/watch.c
)
set_target_properties(tactus_python PROPERTIES PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY ${package} C_VISIBILITY_PRESET hidden)
target_compile_definitions(tactus_python PRIVATE Py_LIMITED_API=0x030A0000 TAC__ANY_RESOLUTION)
target_include_directories(tactus_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tactus_python PRIVATE
    Python3::Module tactus_trace tactus_checkpoint tactus::host)
if(TARGET tactus_fmi)
    target_link_libraries(tactus_python PRIVATE tactus_fmi)
    target_compile_definitions(tactus_python PRIVATE TACTUS_WITH_FMI)
endif()
# The engine's calls to itself stay direct, as they are in a program.
target_link_options(tactus_python PRIVATE LINKER:-Bsymbolic)

if(SKBUILD)
    install(TARGETS tactus_python LIBRARY DESTINATION tactus)
    # So that libraries of models can be built with nothing but the package.
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/include DESTINATION tactus)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tactus tactus/*.py*)
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tactus/${source} ${package}/${source} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${package}/include SYMBOLIC)
