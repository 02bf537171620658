/* A thread that does a chore now and then, until it is told to stop. */
#ifndef TACTUS_BASE_BACKGROUND_H
#define TACTUS_BASE_BACKGROUND_H

#include <stdbool.h>
#include <uv.h>

typedef struct tac__background {
    uv_thread_t thread;
    uv_mutex_t lock; /* for `is_stopping`, and whatever else the thread shares */
    uv_cond_t news;  /* the thread waits on this */
    bool is_stopping;
} tac__background;

/* False if the system refuses, and then there is nothing to stop. */
bool tac__background_start(tac__background *background, uv_thread_cb run, void *argument);

/* Returns once `run` has. */
void tac__background_stop(tac__background *background);

#endif
