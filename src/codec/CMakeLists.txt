# The text formats need no other library.
target_sources(tactus PRIVATE
    canonical.c
    date_text.c
    decimal.c
    distribution_text.c
    json.c
    leaves.c
    lines.c
    number_text.c
    parse.c
    schema.c
    suggest.c
    table.c
    time_parse.c
    utf8.c
    value.c
)

tactus_library(tactus_codec NEEDS libcbor>=0.8)
if(TARGET tactus_codec)
    target_sources(tactus_codec PRIVATE
        cbor_reader.c
        cbor_writer.c
        decode.c
    )
endif()
