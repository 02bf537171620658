target_sources(tactus PRIVATE
    endpoint.c
)
