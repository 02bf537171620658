target_sources(tactus PRIVATE
    claims.c
    gate.c
    injector.c
    lag.c
    letter.c
    live.c
    loop.c
    pacer.c
    turn.c
    wait.c
    watchdog.c
)
