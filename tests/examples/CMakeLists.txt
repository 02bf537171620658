# The examples: what they print, what their models do, and how they end with no memory.

set(harness Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/harness.py)

# Every stories/NAME.txt is exactly what the example NAME prints.
file(GLOB stories CONFIGURE_DEPENDS stories/*.txt)
foreach(story IN LISTS stories)
    cmake_path(GET story STEM name)
    add_test(NAME story_${name} COMMAND ${harness} story ${story} $<TARGET_FILE:${name}>)
endforeach()

add_library(famine OBJECT famine.c)
foreach(function malloc calloc realloc aligned_alloc strdup free)
    target_link_options(famine INTERFACE LINKER:--wrap=${function})
endforeach()

# tactus_starved_program(EXAMPLE): builds it with famine.c, as EXAMPLE_starved.
function(tactus_starved_program example)
    get_target_property(libraries ${example} LINK_LIBRARIES)
    tactus_program(${example}_starved SOURCES $<TARGET_OBJECTS:${example}>
                   LIBRARIES famine ${libraries})
endfunction()

# tactus_starve(EXAMPLE [ARGUMENT...]): runs it with each allocation refused in turn.
function(tactus_starve example)
    tactus_starved_program(${example})
    add_test(NAME starve_${example} COMMAND ${harness} starve $<TARGET_FILE:${example}_starved> ${ARGN})
endfunction()

tactus_starve(agenda)
tactus_starve(assembly)
tactus_starve(bank --until=1h)
tactus_starve(constellation --until=100ms --threads=1 --set=planes=4 --set=slots=1 --set=rate=20)
tactus_starve(delayed_multiplier)
tactus_starve(espresso_machine)
tactus_starve(gas_station --until=1h --waits)
tactus_starve(hardware_controller --plant=@peer --until=1ms)
tactus_starve(mm1 --until=10s --sweep=arrival_rate=2 --threads=1 "--fault=freeze sink.in")
tactus_starve(power_supply)
tactus_starve(satellite --until 10s)
tactus_starve(stepper_motor)

tactus_test(examples_test LIBRARIES espresso stepper)
tactus_test(building_test LIBRARIES famine)
if(TARGET tactus_checkpoint)
    tactus_starve(hardware_loop --listen=0 --real-time=1000 --until=1s --tick=100ms --watchdog=1h
                  --record=tank.rec)
    target_link_libraries(examples_test PRIVATE tactus_checkpoint)
    target_compile_definitions(examples_test PRIVATE TACTUS_WITH_CHECKPOINT)
endif()
