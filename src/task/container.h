/* Containers of a continuous amount. */
#ifndef TACTUS_TASK_CONTAINER_H
#define TACTUS_TASK_CONTAINER_H

#include "task/wait.h"

#include <tactus/store.h>

typedef TAC__VIEW {
    tac__waitable core;
    TAC__CONTAINER_MEMBERS
}
tac__container;

/* Checks what building has set, and starts the statistics. */
void tac__container_start(tac__container *container);

/* Reports an amount that could never be drained or filled. */
tac_status tac__container_check(const tac__container *container, double amount);

bool tac__container_try(tac__container *container, const tac__choice *choice, int priority);

/* Serves the first in each of its lines, for as long as it can. */
void tac__container_serve(tac__container *container);

#endif
