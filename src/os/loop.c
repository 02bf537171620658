#include "os/process.h"

int tac__loop_init(uv_loop_t *loop) {
    tac__standard_streams_reserve();
    return uv_loop_init(loop);
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void tac__loop_close(uv_loop_t *loop) {
    uv_walk(loop, close_handle, NULL);
    while (uv_run(loop, UV_RUN_DEFAULT))
        continue; /* a uv_stop() was still pending */
    uv_loop_close(loop);
}
