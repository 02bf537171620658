# This needs no other library.
target_sources(tactus PRIVATE tree.c)

tactus_library(tactus_trace NEEDS libxxhash>=0.8)
if(TARGET tactus_trace)
    target_sources(tactus_trace PRIVATE
        csv.c
        described.c
        file.c
        jsonl.c
        pattern.c
        perfetto.c
        signals.c
        tracer.c
        vcd.c
        vcd_header.c
        vcd_text.c
    )
endif()
