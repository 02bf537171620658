target_sources(tactus PRIVATE
    estimate.c
    student.c
    study.c
    study_text.c
)
