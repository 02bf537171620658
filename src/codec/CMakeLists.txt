# The text formats need no other library.
target_sources(tactus PRIVATE
    json.c
    leaves.c
    number_text.c
    schema.c
    utf8.c
)

pkg_check_modules(CBOR IMPORTED_TARGET GLOBAL libcbor>=0.8)
if(CBOR_FOUND)
    tactus_library(tactus_codec)
    target_sources(tactus_codec PRIVATE
        cbor_reader.c
        cbor_writer.c
        decode.c
    )
    target_link_libraries(tactus_codec PUBLIC tactus PRIVATE PkgConfig::CBOR)
endif()
