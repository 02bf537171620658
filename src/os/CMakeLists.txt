target_sources(tactus PRIVATE
    unix/shared_object.c
)
