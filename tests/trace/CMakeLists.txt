tactus_test(fingerprint_test LIBRARIES tactus_trace)
tactus_test(trace_test LIBRARIES tactus_trace)
if(TARGET tactus_checkpoint)
    target_link_libraries(trace_test PRIVATE tactus_checkpoint)
    target_compile_definitions(trace_test PRIVATE TACTUS_WITH_CHECKPOINT)
endif()

tactus_program(plant LIBRARIES tactus_cli)
target_include_directories(plant PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)

# plant_test(NAME [VARIABLE=value...]): runs NAME.py in that environment.
function(plant_test name)
    add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
    set_property(TEST ${name} PROPERTY ENVIRONMENT PLANT=$<TARGET_FILE:plant> ${ARGN})
endfunction()

plant_test(formats_test)
if(TARGET tactus_tool)
    plant_test(tool_test TACTUS=$<TARGET_FILE:tactus_tool>)
endif()
tactus_test(seeing_test LIBRARIES tactus_trace)
if(TARGET tactus_tool AND TARGET tactus_checkpoint)
    plant_test(restored_test TACTUS=$<TARGET_FILE:tactus_tool>)
endif()
