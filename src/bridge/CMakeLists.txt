target_sources(tactus PRIVATE
    address.c
    bridge.c
    ferry.c
    line.c
    listener.c
)
