set(each_systems
    context.c
    crash.c
    libc.c
    locked_file.c
    pages.c
    path.c
    process.c
    shared_object.c
    stack.c
    thread.c
)
if(WIN32)
    list(APPEND each_systems gaps.c stream.c strtod.c)
    list(TRANSFORM each_systems PREPEND windows/)
    target_link_libraries(tactus PRIVATE winmm ws2_32)
else()
    list(APPEND each_systems descriptor.c serial.c socket.c)
    list(TRANSFORM each_systems PREPEND unix/)
endif()
target_sources(tactus PRIVATE background.c fiber.c loop.c maths.c replace.c thread_start.c
                              ${each_systems})

# The switch keeps no shadow stack, so a program that has it must not be marked as fit for one.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_source_files_properties(unix/context.c TARGET_DIRECTORY tactus
                                PROPERTIES COMPILE_OPTIONS -fcf-protection=none)
endif()
# A large frame then touches each page as it grows, and so cannot step over the guard of a stack.
# On Windows and macOS every frame does.
if(NOT WIN32 AND NOT APPLE)
    target_compile_options(tactus PUBLIC -fstack-clash-protection)
endif()
# Arm would fuse a multiplication with an addition, and so round differently from x86-64.
target_compile_options(tactus PUBLIC -ffp-contract=off)
if(WIN32)
    # printf() is that of C11, and each thread has as much stack as on Linux.
    target_compile_definitions(tactus PUBLIC __USE_MINGW_ANSI_STDIO=1)
    target_link_options(tactus INTERFACE LINKER:--stack,8388608)
endif()
