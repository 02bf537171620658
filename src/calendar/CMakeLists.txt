target_sources(tactus PRIVATE calendar.c)
