# Models of the protocols between threads. spin tries every interleaving of each.

find_program(TACTUS_SPIN spin)
if(NOT TACTUS_SPIN)
    tactus_leave_out("the model checks" "spin")
    return()
endif()

# check_model(MODEL VARIANT EXPECTED): what spin must say of MODEL.pml with VARIANT defined.
function(check_model model variant expected)
    string(TOLOWER spin_${model}_${variant} name)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
    add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}
             COMMAND ${TACTUS_SPIN} -D${variant} -run -O0 -n -w20 -m200000
                     ${CMAKE_CURRENT_SOURCE_DIR}/${model}.pml)
    set_tests_properties(${name} PROPERTIES LABELS spin PASS_REGULAR_EXPRESSION "${expected}"
                         FAIL_REGULAR_EXPRESSION "search depth too small|out of memory")
endfunction()

set(sound "errors: 0")
set(hangs "pan:1: invalid end state")

check_model(inbox SOUND ${sound})
check_model(inbox NO_LAST_LOOK ${hangs})
check_model(inbox SILENT_HALT ${hangs})
check_model(inbox PAUSE_BEFORE_INTERRUPT ${hangs})

check_model(crew SOUND ${sound})
check_model(crew NESTED ${sound})
check_model(crew NO_LAST_LOOK ${hangs})
check_model(crew SILENT_OFFER ${hangs})
check_model(crew SILENT_LEAVING ${hangs})
check_model(crew JOIN_AFTER_UNLOCK "pan:1: assertion violated")
