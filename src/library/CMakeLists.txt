target_sources(tactus PRIVATE
    add.c
    describe.c
    endpoint.c
    load.c
    paths.c
    registry.c
    undo.c
    value.c
)
