target_sources(tactus PRIVATE
    heap.c
    radix.c
)
