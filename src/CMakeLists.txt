pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv>=1.44)

tactus_library(tactus)
target_link_libraries(tactus PUBLIC PkgConfig::UV m)

add_subdirectory(base)
add_subdirectory(codec)
add_subdirectory(queue)
add_subdirectory(remote)
