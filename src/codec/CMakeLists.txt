# The text formats need no other library.
target_sources(tactus PRIVATE
    json.c
    leaves.c
    number_text.c
    schema.c
    utf8.c
)

tactus_library(tactus_codec NEEDS libcbor>=0.8)
if(TARGET tactus_codec)
    target_sources(tactus_codec PRIVATE
        cbor_reader.c
        cbor_writer.c
        decode.c
    )
endif()
