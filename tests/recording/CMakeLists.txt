add_compile_definitions(VERSION_1="${CMAKE_CURRENT_SOURCE_DIR}/version1.rec")

tactus_test(recording_test LIBRARIES tactus_checkpoint)
tactus_test(recording_file_test LIBRARIES tactus_checkpoint)
tactus_test(outside_input_test LIBRARIES tactus_checkpoint)
tactus_test(divergence_test LIBRARIES tactus_checkpoint m)
