target_sources(tactus PRIVATE file.c ../os/unix/locked_file.c)
