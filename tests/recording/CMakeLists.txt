tactus_test(recording_test LIBRARIES tactus_checkpoint)
target_compile_definitions(recording_test PRIVATE
                           VERSION_1="${CMAKE_CURRENT_SOURCE_DIR}/version1.rec")
