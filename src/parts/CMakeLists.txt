target_sources(tactus PRIVATE
    arrivals.c
    queue.c
    router.c
    servers.c
    source.c
    staffing.c
    station.c
    timetable.c
)
