target_sources(tactus PRIVATE
    equal.c
    list.c
    type.c
    walk.c
)
