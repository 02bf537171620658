target_sources(tactus PRIVATE
    arena.c
    background.c
    buffer.c
    bytes.c
    date.c
    error.c
    memory.c
    pool.c
    sort.c
    stream.c
    time_text.c
)
