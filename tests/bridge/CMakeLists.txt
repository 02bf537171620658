foreach(name network media backlog patience)
    tactus_test(bridge_${name}_test SOURCES ${name}_test.c site.c)
    set_tests_properties(bridge_${name}_test PROPERTIES TIMEOUT 120)
endforeach()
target_sources(bridge_media_test PRIVATE line.c)
set_tests_properties(bridge_patience_test PROPERTIES COST 100) # it only waits, so it starts first
