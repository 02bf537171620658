target_sources(tactus PRIVATE
    address.c
    listener.c
)
