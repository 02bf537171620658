target_sources(tactus PRIVATE
    columns.c
    estimate.c
    perform.c
    study.c
    study_text.c
    sweep.c
)
