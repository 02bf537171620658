target_sources(tactus PRIVATE
    fault.c
    fault_text.c
    faulty_link.c
    flip.c
)
