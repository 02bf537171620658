tactus_program(bench SOURCES
    hold.c
    main.c
    messages.c
    mm1.c
    phold.c
    shapes.c
    trial.c
)
