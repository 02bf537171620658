target_sources(tactus PRIVATE
    address.c
    bridge.c
    conduit.c
    ferry.c
    listener.c
)
