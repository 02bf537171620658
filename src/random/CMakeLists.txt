target_sources(tactus PRIVATE
    distributions.c
    draw.c
    ziggurat.c
    ziggurat_edges.c
)
