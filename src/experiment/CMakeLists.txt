target_sources(tactus PRIVATE
    distributions.c
    draw.c
    estimate.c
    fault.c
    fault_text.c
    histogram.c
    line.c
    queueing.c
    results.c
    results_text.c
    sheet.c
    study.c
    study_text.c
    tap.c
    ziggurat.c
    ziggurat_edges.c
)
