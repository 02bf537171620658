tactus_test(realtime_test SOURCES
    inject_test.c
    loop_test.c
    main.c
    pacing_test.c
    watchdog_test.c
)
set_tests_properties(realtime_test PROPERTIES TIMEOUT 120)
