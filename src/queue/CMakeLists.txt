target_sources(tactus PRIVATE
    heap.c
    id_set.c
    queue.c
    radix.c
)
