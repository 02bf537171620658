target_sources(tactus PRIVATE
    loop.c
    unix/descriptor.c
    unix/process.c
    unix/serial.c
    unix/shared_object.c
    unix/socket.c
)
