target_sources(tactus PRIVATE
    balance.c
    cost.c
    horizon.c
    instant.c
    mail.c
    phases.c
    run.c
    salvage.c
    shard.c
    share.c
    sim.c
    spread.c
    step.c
    window.c
)
