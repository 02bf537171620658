target_sources(tactus PRIVATE names.c)
