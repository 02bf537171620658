target_sources(tactus PRIVATE
    arena.c
    buffer.c
    bytes.c
    canonical.c
    date.c
    decimal.c
    error.c
    memory.c
    parse.c
    time_text.c
    type.c
)
