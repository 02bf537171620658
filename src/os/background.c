#include "os/background.h"

#include "os/thread.h"

bool tac__background_start(tac__background *background, uv_thread_cb run, void *argument) {
    background->is_stopping = false;
    background->forks = tac__fork_count();
    if (uv_mutex_init(&background->lock) != 0)
        return false;
    if (uv_cond_init(&background->news) == 0) {
        if (uv_thread_create(&background->thread, run, argument) == 0)
            return true;
        uv_cond_destroy(&background->news);
    }
    uv_mutex_destroy(&background->lock);
    return false;
}

void tac__background_stop(tac__background *background) {
    if (background->forks != tac__fork_count())
        return;
    uv_mutex_lock(&background->lock);
    background->is_stopping = true;
    uv_cond_signal(&background->news);
    uv_mutex_unlock(&background->lock);
    uv_thread_join(&background->thread);
    uv_cond_destroy(&background->news);
    uv_mutex_destroy(&background->lock);
}
