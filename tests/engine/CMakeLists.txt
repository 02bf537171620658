# The engine, behaviour by behaviour, and the benchmark's checksums.

add_library(stage STATIC stage.c)
target_include_directories(stage PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(stage PUBLIC tactus PkgConfig::CMOCKA)

tactus_test(order_test LIBRARIES stage)
tactus_test(schedule_test LIBRARIES stage)
tactus_test(query_test LIBRARIES stage)
tactus_test(host_test LIBRARIES stage)
tactus_test(misuse_test LIBRARIES stage)
tactus_test(threads_test LIBRARIES stage random_bench)
tactus_test(balance_test LIBRARIES stage)
target_link_options(balance_test PRIVATE LINKER:--wrap=uv_getrusage)
tactus_test(budget_test LIBRARIES stage)
tactus_test(lead_test LIBRARIES stage)
tactus_test(system_test LIBRARIES stage)
tactus_test(quota_test)

# An envelope holds 16 bytes, and up to 128 are copied by words.
set(request_sizes 4 3 16 24 200)
set(reply_sizes 8 24 1 128 12)
foreach(request reply IN ZIP_LISTS request_sizes reply_sizes)
    tactus_test(sizes_${request}_${reply}_test SOURCES sizes_test.c)
    target_compile_definitions(sizes_${request}_${reply}_test PRIVATE REQUEST_SIZE=${request}
                                                                      REPLY_SIZE=${reply})
endforeach()

if(TACTUS_EXAMPLES)
    tactus_test(memory_test LIBRARIES stage random_bench famine)

    set(checksums Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/checksums.py $<TARGET_FILE:bench>)
    add_test(NAME bench_small COMMAND ${checksums} small)
    add_test(NAME bench_shapes COMMAND ${checksums} shapes)
    add_test(NAME bench_arguments COMMAND ${checksums} arguments)
    if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT TACTUS_SANITIZE)
        add_test(NAME bench_defaults COMMAND ${checksums} defaults)
    endif()
endif()
tactus_test(stray_test)
