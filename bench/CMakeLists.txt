tactus_program(bench SOURCES
    hold.c
    main.c
    messages.c
    phold.c
    shapes.c
    trial.c
)
