target_sources(tactus PRIVATE id_set.c queue.c)
