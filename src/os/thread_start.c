#include "os/crash.h"
#include "os/thread.h"

#include <stdlib.h>

typedef struct {
    uv_thread_cb run;
    void *argument;
} thread_work;

static void run_thread(void *given) {
    thread_work work = *(thread_work *)given;
    free(given);
    void *stack = tac__crash_stack_open();
    work.run(work.argument);
    tac__crash_stack_close(stack);
}

int tac__thread_start(uv_thread_t *thread, uv_thread_cb run, void *argument) {
    uv_thread_options_t options = tac__thread_options();
    thread_work *work = malloc(sizeof *work);
    if (!work)
        return UV_ENOMEM;
    *work = (thread_work){run, argument};
    int error = uv_thread_create_ex(thread, &options, run_thread, work);
    if (error)
        free(work);
    return error;
}
