/* A thread that does a chore now and then, until it is told to stop. */
#ifndef TACTUS_OS_BACKGROUND_H
#define TACTUS_OS_BACKGROUND_H

#include <stdbool.h>
#include <uv.h>

typedef struct tac__background {
    uv_thread_t thread;
    uv_mutex_t lock; /* for `is_stopping`, and whatever else the thread shares */
    uv_cond_t news;  /* the thread waits on this */
    bool is_stopping;
    unsigned forks; /* the process's count of them, when it was started */
} tac__background;

/* False if the system refuses, and then there is nothing to stop. */
bool tac__background_start(tac__background *background, uv_thread_cb run, void *argument);

/* Returns once `run` has, or at once in the child of a fork(), where there is no such thread. */
void tac__background_stop(tac__background *background);

#endif
