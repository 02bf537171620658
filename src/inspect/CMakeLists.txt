# These need no other library.
target_sources(tactus PRIVATE assignments.c graph.c lookup.c profile.c)

if(TARGET tactus_trace)
    target_sources(tactus_trace PRIVATE
        check.c
        fingerprint.c
        history.c
    )
endif()
