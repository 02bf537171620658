add_library(shop STATIC shop.c)
target_include_directories(shop PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(shop PUBLIC tactus_checkpoint)

tactus_test(restore_test LIBRARIES shop)
tactus_test(refusal_test LIBRARIES shop)
tactus_test(changes_test LIBRARIES tactus_checkpoint)
tactus_test(unsaved_test LIBRARIES tactus_checkpoint)
tactus_test(classes_test SOURCES classes_test.cpp LIBRARIES tactus_checkpoint)
set_target_properties(classes_test PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
tactus_test(damage_test LIBRARIES shop)
target_compile_definitions(damage_test PRIVATE
                           KEPT_FILE="${CMAKE_CURRENT_SOURCE_DIR}/version-1/shop.checkpoint"
                           KEPT_VERSION_2="${CMAKE_CURRENT_SOURCE_DIR}/version-2/shop.checkpoint")

tactus_program(counter LIBRARIES tactus_cli)
add_test(NAME checkpoint_programs
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py $<TARGET_FILE:counter>)

tactus_program(amplifier LIBRARIES tactus_cli)
if(TARGET tactus_tool)
    set(tool $<TARGET_FILE:tactus_tool>)
endif()
add_test(NAME checkpoint_resume
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/resume_test.py $<TARGET_FILE:amplifier> ${tool})

tactus_program(factory LIBRARIES tactus_cli)
add_test(NAME checkpoint_version_1
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/version_1_test.py $<TARGET_FILE:factory>)

if(TACTUS_EXAMPLES)
    tactus_test(no_memory_test LIBRARIES shop famine)
endif()
