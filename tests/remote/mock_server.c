/* mock_server ADDRESS [CONNECTIONS]: prints its address, and serves the mock until SIGTERM. */
#include "remote/mock.h"
#include "remote/server.h"

#include <stdio.h>
#include <stdlib.h>

static void shut_down(uv_signal_t *signal, TAC__UNUSED int number) {
    tac__server_close(signal->data);
    uv_close((uv_handle_t *)signal, NULL);
}

int main(int argc, char **argv) {
    signal(SIGPIPE, SIG_IGN);
    static mock owner;
    mock_init(&owner, (tac__service_limits)TAC__SERVICE_LIMITS);
    owner.service.limits.written_bytes = 0; /* so that a report counts every earlier reply */
    if (argc > 2)
        owner.service.limits.connections = strtoul(argv[2], NULL, 10);

    uv_loop_t *loop = uv_default_loop();
    tac__server *server;
    tac_error error;
    if (tac__server_open(&server, loop, &owner.service, argc > 1 ? argv[1] : "", &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    uv_signal_t terminate = {.data = server};
    uv_signal_init(loop, &terminate);
    uv_signal_start(&terminate, shut_down, SIGTERM);
    puts(tac__server_address(server));
    fflush(stdout);

    uv_run(loop, UV_RUN_DEFAULT);
    mock_release(&owner);
    bool is_clean = uv_loop_close(loop) == 0 && owner.service.held_bytes == 0 &&
                    owner.started == owner.written + owner.unwritten;
    return is_clean ? EXIT_SUCCESS : EXIT_FAILURE;
}
