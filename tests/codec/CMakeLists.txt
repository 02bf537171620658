tactus_test(text_test)
if(TARGET tactus_codec)
    tactus_test(cbor_test LIBRARIES tactus_codec)
endif()
