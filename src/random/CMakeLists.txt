target_sources(tactus PRIVATE
    distributions.c
    draw.c
    streams.c
    ziggurat_edges.c
)
