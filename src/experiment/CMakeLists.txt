target_sources(tactus PRIVATE
    distributions.c
    draw.c
    histogram.c
    results.c
    results_text.c
    sheet.c
)
