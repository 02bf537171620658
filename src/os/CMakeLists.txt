target_sources(tactus PRIVATE
    replace.c
    background.c
    fiber.c
    loop.c
    maths.c
    unix/context.c
    unix/crash.c
    unix/descriptor.c
    unix/libc.c
    unix/locked_file.c
    unix/pages.c
    unix/path.c
    unix/process.c
    unix/serial.c
    unix/shared_object.c
    unix/socket.c
    unix/stack.c
    unix/thread.c
)
# The switch keeps no shadow stack, so a program that has it must not be marked as fit for one.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_source_files_properties(unix/context.c TARGET_DIRECTORY tactus
                                PROPERTIES COMPILE_OPTIONS -fcf-protection=none)
endif()
# A large frame then touches each page as it grows, and so cannot step over the guard of a stack.
target_compile_options(tactus PUBLIC -fstack-clash-protection)
