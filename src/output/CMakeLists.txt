target_sources(tactus PRIVATE file.c)
