target_sources(tactus PRIVATE
    histogram.c
    periods.c
    results.c
    sampling.c
    sheet.c
    summary.c
    survey.c
)
