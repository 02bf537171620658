target_sources(tactus PRIVATE
    attend.c
    balance.c
    cost.c
    crew.c
    instant.c
    islands.c
    reverse.c
    run.c
    shard.c
    share.c
    sim.c
    spread.c
    step.c
    window.c
)
