tactus_library(tactus NEEDS libuv>=1.44)
if(NOT TARGET tactus)
    message(FATAL_ERROR "Tactus needs libuv 1.44 or later: the package libuv1-dev on Debian")
endif()

add_subdirectory(base)
add_subdirectory(codec)
add_subdirectory(queue)
add_subdirectory(mailbox)
add_subdirectory(model)
add_subdirectory(executor)
add_subdirectory(trace)
add_subdirectory(remote)
add_subdirectory(cli) # last, since it uses the others
