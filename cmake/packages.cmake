# `cpack` in the build folder makes a .deb and a tarball of what is installed.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Tactus contributors")
set(CPACK_PACKAGE_DESCRIPTION "Static and shared libraries, headers, and files for CMake and pkg-config.")
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also has the package run ldconfig

# A user's build asks pkg-config for all that the libraries need.
set(package_of_libuv libuv1-dev)
set(package_of_expat libexpat1-dev)
set(package_of_ompi-c libopenmpi-dev)
set(depends pkg-config)
foreach(name IN LISTS libraries)
    get_target_property(modules ${name} TACTUS_NEEDS)
    list(TRANSFORM modules REPLACE ">=.*" "")
    foreach(module IN LISTS modules)
        if(DEFINED package_of_${module})
            list(APPEND depends ${package_of_${module}})
        else()
            list(APPEND depends ${module}-dev)
        endif()
    endforeach()
endforeach()
list(REMOVE_DUPLICATES depends)
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

include(CPack)
