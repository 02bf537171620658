tactus_test(queueing_test)
tactus_test(source_test)
tactus_test(station_test)
tactus_test(theory_test)

tactus_test(parts_cpp_test SOURCES macros_test.cpp)
set_target_properties(parts_cpp_test PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)

if(TARGET tactus_checkpoint)
    tactus_test(resume_test LIBRARIES tactus_checkpoint)
endif()
