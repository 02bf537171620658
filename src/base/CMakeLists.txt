target_sources(tactus PRIVATE
    arena.c
    buffer.c
    bytes.c
    canonical.c
    date.c
    decimal.c
    equal.c
    error.c
    memory.c
    pool.c
    sort.c
    parse.c
    stream.c
    time_text.c
    type.c
    ziggurat_edges.c
)
