target_sources(tactus PRIVATE read.c write.c)
