target_sources(tactus PRIVATE
    histogram.c
    results.c
    results_text.c
    sheet.c
)
