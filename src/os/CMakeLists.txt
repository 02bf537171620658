target_sources(tactus PRIVATE
    replace.c
    background.c
    loop.c
    maths.c
    unix/descriptor.c
    unix/libc.c
    unix/pages.c
    unix/path.c
    unix/debugger.c
    unix/process.c
    unix/serial.c
    unix/shared_object.c
    unix/socket.c
    unix/thread.c
)
