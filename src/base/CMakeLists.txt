target_sources(tactus PRIVATE
    arena.c
    bytes.c
    date.c
    error.c
    memory.c
    time_text.c
    type.c
)
