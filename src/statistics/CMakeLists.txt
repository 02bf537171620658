target_sources(tactus PRIVATE
    batch_means.c
    histogram.c
    periods.c
    results.c
    results_text.c
    sampling.c
    sheet.c
    student.c
    summary.c
    survey.c
)
