tactus_program(bench SOURCES
    hold.c
    main.c
    messages.c
    mm1.c
    phold.c
    real_time.c
    shapes.c
    trial.c
)
