target_sources(tactus PRIVATE
    bytes.c
    equal.c
    initialiser.c
    list.c
    type.c
    walk.c
)
