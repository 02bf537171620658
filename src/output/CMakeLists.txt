target_sources(tactus PRIVATE claims.c file.c uses.c)
