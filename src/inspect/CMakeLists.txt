# These need no other library.
target_sources(tactus PRIVATE assignments.c browse.c graph.c lookup.c profile.c senders.c settled.c)

if(TARGET tactus_trace)
    target_sources(tactus_trace PRIVATE
        check.c
        fingerprint.c
        history.c
    )
endif()
