target_sources(tactus PRIVATE
    line.c
    queueing.c
)
