# For each tactus_library(): a shared twin, a pkg-config file and a component of the CMake package.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tactus)
set(staging ${PROJECT_BINARY_DIR}/package)
get_property(libraries GLOBAL PROPERTY TACTUS_LIBRARIES)

# Links the objects of the static library again, so that nothing is compiled twice.
function(add_shared_twin name uses others)
    set(map ${staging}/${name}.map)
    list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
    add_custom_command(OUTPUT ${map}
        COMMAND ${CMAKE_COMMAND} -DREADELF=${CMAKE_READELF} -DLIBRARY=$<TARGET_FILE:${name}>
                "-DARCHIVES=${archives}" -DMAP=${map} -P ${CMAKE_CURRENT_LIST_DIR}/exports.cmake
        DEPENDS ${libraries} ${CMAKE_CURRENT_LIST_DIR}/exports.cmake
        VERBATIM)

    add_library(${name}_shared SHARED $<TARGET_OBJECTS:${name}> ${map})
    get_target_property(component ${name} EXPORT_NAME)
    # Sending is inline, so each minor version has an ABI of its own.
    set_target_properties(${name}_shared PROPERTIES
        OUTPUT_NAME ${name} EXPORT_NAME ${component}_shared LINKER_LANGUAGE C LINK_DEPENDS ${map}
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
        LIBRARY_OUTPUT_DIRECTORY ${staging} INSTALL_RPATH $ORIGIN)
    list(TRANSFORM uses APPEND _shared)
    target_link_libraries(${name}_shared PUBLIC ${uses} ${others} m)
    target_link_options(${name}_shared PRIVATE LINKER:--version-script=${map},--no-undefined)
endfunction()

function(install_pkg_config name uses needs)
    file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
    list(JOIN uses ", " uses)
    list(JOIN needs ", " needs)
    string(REPLACE ">=" " >= " needs "${needs}")
    configure_file(${CMAKE_CURRENT_LIST_DIR}/tactus.pc.in ${staging}/${name}.pc @ONLY)
    install(FILES ${staging}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

set(dependencies "")
foreach(name IN LISTS libraries)
    get_target_property(needs ${name} TACTUS_NEEDS)
    get_target_property(others ${name} LINK_LIBRARIES)
    set(uses ${others})
    list(FILTER uses INCLUDE REGEX "^tactus")
    list(FILTER others EXCLUDE REGEX "^(tactus|m$)")
    if(NOT others MATCHES "^(PkgConfig::${name}_needs)?$")
        message(AUTHOR_WARNING "${name} links ${others}. Its package knows only what it NEEDS.")
    endif()

    add_shared_twin(${name} "${uses}" "${others}")
    install_pkg_config(${name} "${uses}" "${needs}")
    install(TARGETS ${name} ${name}_shared EXPORT ${name}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}
                                 ${CMAKE_INSTALL_INCLUDEDIR}/tactus/detail/libc)
    install(EXPORT ${name} NAMESPACE tactus:: FILE ${name}-targets.cmake DESTINATION ${package_dir})
    string(APPEND dependencies "set(_${name}_uses ${uses})\nset(_${name}_needs ${needs})\n")
endforeach()

configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/tactus-config.cmake.in
    ${staging}/tactus-config.cmake INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(${staging}/tactus-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${staging}/tactus-config.cmake ${staging}/tactus-config-version.cmake
              ${CMAKE_CURRENT_LIST_DIR}/library.cmake ${CMAKE_CURRENT_LIST_DIR}/procedures.cmake
              ${CMAKE_CURRENT_LIST_DIR}/fmu.cmake ${CMAKE_CURRENT_LIST_DIR}/pack_fmu.cmake LICENSE
        DESTINATION ${package_dir})
install(DIRECTORY include/tactus TYPE INCLUDE)
install(FILES share/tactus-gdb.py DESTINATION ${CMAKE_INSTALL_DATADIR}/tactus)
install(FILES LICENSE TYPE DOC)
