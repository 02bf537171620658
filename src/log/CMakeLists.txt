target_sources(tactus PRIVATE log.c)
