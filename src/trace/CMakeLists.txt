tactus_library(tactus_trace NEEDS libxxhash>=0.8)
if(TARGET tactus_trace)
    target_sources(tactus_trace PRIVATE
        csv.c
        described.c
        file.c
        fingerprint.c
        jsonl.c
        pattern.c
        perfetto.c
        signals.c
        tracer.c
        vcd.c
        vcd_text.c
    )
endif()
