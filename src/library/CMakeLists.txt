target_sources(tactus PRIVATE
    add.c
    describe.c
    endpoint.c
    load.c
    origin.c
    paths.c
    registry.c
    undo.c
    value.c
)
