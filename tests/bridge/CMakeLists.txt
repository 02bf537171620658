foreach(name media backlog patience)
    tactus_test(bridge_${name}_test SOURCES ${name}_test.c line.c site.c)
    set_tests_properties(bridge_${name}_test PROPERTIES TIMEOUT 120)
endforeach()
set_tests_properties(bridge_patience_test PROPERTIES COST 100) # it only waits, so it starts first
