tactus_library(tactus_trace NEEDS libxxhash>=0.8)
if(TARGET tactus_trace)
    target_sources(tactus_trace PRIVATE
        described.c
        fingerprint.c
    )
endif()
