target_sources(tactus PRIVATE
    equal.c
    type.c
)
