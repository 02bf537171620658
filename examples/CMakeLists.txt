# The examples, built into examples/ of the build folder.
tactus_program(agenda)
tactus_program(delayed_multiplier)
tactus_program(power_supply)

set(espresso_models espresso/controller.c espresso/pump.c espresso/tank.c)
tactus_add_library(espresso espresso/library.c ${espresso_models})
add_library(espresso STATIC espresso/espresso.c ${espresso_models})
add_library(stepper STATIC stepper/driver.c stepper/motor.c stepper/positions.c)
foreach(models espresso stepper)
    target_include_directories(${models} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${models} PUBLIC tactus)
endforeach()
tactus_program(espresso_machine LIBRARIES espresso)
tactus_program(espresso_server LIBRARIES espresso tactus_cli)
tactus_program(stepper_motor LIBRARIES stepper)
tactus_program(assembly LIBRARIES stepper)

tactus_program(constellation LIBRARIES tactus_cli SOURCES constellation/main.c constellation/models.c)
tactus_program(mesh LIBRARIES tactus_cli SOURCES mesh/main.c mesh/router.c)
target_compile_definitions(mesh PRIVATE TAC_RESOLUTION=TAC_PICOSECOND)
tactus_program(mm1 LIBRARIES tactus_cli)
tactus_program(bank LIBRARIES tactus_cli)
tactus_program(gas_station LIBRARIES tactus_cli)
tactus_program(machine_shop LIBRARIES tactus_cli)
tactus_program(call_centre LIBRARIES tactus_cli)
tactus_add_library(call_centre call_centre.c)
set(satellite_sources
    satellite/computer.c
    satellite/control.c
    satellite/main.c
    satellite/orbit.c
    satellite/pointing.c
    satellite/power.c
    satellite/radio.c
    satellite/station.c
    satellite/thermal.c
)
tactus_program(satellite LIBRARIES tactus_cli SOURCES ${satellite_sources})
tactus_add_library(satellite ${satellite_sources})

if(TARGET tactus_fmi)
    tactus_add_fmu(espresso espresso_server.c LIBRARIES espresso)
    tactus_add_fmu(satellite ${satellite_sources})
endif()

tactus_program(hardware_loop LIBRARIES tactus_cli SOURCES hardware_loop/plant.c)
tactus_program(hardware_controller LIBRARIES tactus_cli SOURCES hardware_loop/controller.c)

tactus_add_library(steering vehicle/firmware/board.c vehicle/firmware/steering.c)
tactus_program(vehicle LIBRARIES tactus_cli tactus::host SOURCES vehicle/main.c)
target_compile_definitions(vehicle PRIVATE FIRMWARE="$<TARGET_FILE:steering_library>")
add_dependencies(vehicle steering_library)
