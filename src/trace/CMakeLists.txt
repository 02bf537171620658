# These need no other library.
target_sources(tactus PRIVATE graph.c profile.c tree.c)

tactus_library(tactus_trace NEEDS libxxhash>=0.8)
if(TARGET tactus_trace)
    target_sources(tactus_trace PRIVATE
        check.c
        csv.c
        described.c
        file.c
        fingerprint.c
        history.c
        jsonl.c
        pattern.c
        perfetto.c
        reverse.c
        signals.c
        tracer.c
        vcd.c
        vcd_header.c
        vcd_text.c
    )
endif()
