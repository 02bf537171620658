target_sources(tactus PRIVATE archive.c unsaved.c)
