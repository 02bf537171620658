target_sources(tactus PRIVATE
    balance.c
    cost.c
    crew.c
    housekeeping.c
    instant.c
    islands.c
    phases.c
    run.c
    shard.c
    share.c
    sim.c
    spread.c
    step.c
    window.c
)
