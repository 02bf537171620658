target_sources(tactus PRIVATE
    columns.c
    estimate.c
    perform.c
    precision.c
    study.c
    study_text.c
    sweep.c
)
