target_sources(tactus PRIVATE
    address.c
    bridge.c
    pump.c
    sockets.c
    transport.c
)
