target_sources(tactus PRIVATE
    backlog.c
    computation.c
    computed.c
    future.c
)
