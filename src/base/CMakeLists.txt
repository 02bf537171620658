target_sources(tactus PRIVATE
    arena.c
    buffer.c
    error.c
    memory.c
    pool.c
    resolution.c
    sort.c
    thread_pool.c
    time.c
)
