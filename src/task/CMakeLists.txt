target_sources(tactus PRIVATE
    call.c
    clear.c
    container.c
    index.c
    line.c
    list.c
    members.c
    procedure.c
    rebuild.c
    report.c
    resource.c
    restore.c
    save.c
    select.c
    stacks.c
    state.c
    store.c
    task.c
    turn.c
    wait.c
    waitlist.c
    wake_up.c
)

# The errno.h of users' code. install.cmake gives it to those who use an installed Tactus.
if(NOT PROJECT_IS_TOP_LEVEL)
    target_include_directories(tactus INTERFACE
                               $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/tactus/detail/libc>)
endif()
