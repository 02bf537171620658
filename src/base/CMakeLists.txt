target_sources(tactus PRIVATE
    arena.c
    bytes.c
    error.c
    memory.c
)
