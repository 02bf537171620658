# The real code of the protocols between threads, run in every order: see scheduler.h.

if(TACTUS_SANITIZE OR BUILD_SHARED_LIBS)
    return()
endif()

# These copies take the place of the library's, and may switch threads at each atomic operation.
set(watched base/thread_pool.c executor/run.c executor/sim.c executor/step.c realtime/inbox.c
    realtime/injector.c realtime/live.c realtime/turn.c realtime/wait.c)
list(TRANSFORM watched PREPEND ${PROJECT_SOURCE_DIR}/src/)
set_source_files_properties(${watched} PROPERTIES COMPILE_OPTIONS
                            "-include;${CMAKE_CURRENT_SOURCE_DIR}/atomics.h")

set(wrapped tac__thread_start uv_thread_join uv_sleep uv_mutex_lock uv_mutex_unlock uv_cond_wait
    uv_cond_broadcast uv_async_send uv_run)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)

tactus_test(interleavings_test SOURCES interleavings_test.c scheduler.c ${watched})
target_link_options(interleavings_test PRIVATE ${wrapped})
