# This needs no other library.
target_sources(tactus PRIVATE tree.c)

tactus_library(tactus_trace NEEDS libxxhash>=0.8)
if(TARGET tactus_trace)
    target_sources(tactus_trace PRIVATE
        csv.c
        entries.c
        file.c
        jsonl.c
        pattern.c
        perfetto.c
        perfetto_json.c
        signals.c
        state.c
        tracer.c
        vcd.c
        vcd_text.c
        writer.c
    )
endif()
