target_sources(tactus PRIVATE
    inbox.c
    injector.c
    letter.c
    live.c
    loop.c
    pacer.c
    proxy_keys.c
    turn.c
    wait.c
    watchdog.c
)
