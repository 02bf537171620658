#include "os/debugger.h"

#include <signal.h>
#include <stddef.h>

/* A debugger is told even of a signal that is ignored. */
void tac__break_into_debugger(void) {
    struct sigaction before;
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
    raise(SIGTRAP);
    sigaction(SIGTRAP, &before, NULL);
}
