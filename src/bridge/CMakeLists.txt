target_sources(tactus PRIVATE
    address.c
    bridge.c
    channel.c
    pump.c
    sockets.c
)
