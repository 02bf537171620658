target_sources(tactus PRIVATE
    unix/shared_object.c
    loop.c
    unix/process.c
)
