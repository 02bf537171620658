#include "mailbox/outbox.h"

void tac__outbox_init(tac__outbox *outbox, tac__shared_pool *shared_pool) {
    *outbox = (tac__outbox){.budget = shared_pool->arena.budget, .pool.shared_pool = shared_pool};
}

void tac__outbox_free(tac__outbox *outbox) {
    size_t capacity = (size_t)(outbox->front.end - outbox->first);
    tac__array_free(outbox->budget, outbox->first, capacity * sizeof *outbox->first);
    tac__vector_free(outbox->budget, &outbox->events);
    tac__vector_free(outbox->budget, &outbox->to_peers.entries);
    tac__journal_free(&outbox->journal, outbox->budget);
    tac__outbox_release_temporaries(outbox);
    tac__vector_free(outbox->budget, &outbox->temporaries);
    tac__buffer_free(&outbox->scratch);
    tac__pool_close(&outbox->pool);
}

bool tac__outbox_grow(tac__outbox *outbox, size_t extra) {
    size_t count = tac__outbox_count(outbox);
    size_t capacity = (size_t)(outbox->front.end - outbox->first);
    if (!tac__grow(outbox->budget, &outbox->first, &capacity, count + extra, sizeof *outbox->first))
        return false;
    outbox->front.top = outbox->first + count;
    outbox->front.end = outbox->first + capacity;
    return true;
}

void tac__outbox_release_temporaries_after(tac__outbox *outbox, size_t kept) {
    while (outbox->temporaries.count > kept)
        tac_bytes_release(&outbox->temporaries.items[--outbox->temporaries.count]);
}

bool tac__failure_precedes(const tac__failure *a, const tac__failure *b) {
    if (!a->error.status || !b->error.status)
        return a->error.status != TAC_OK;
    return tac__turn_precedes(a->stamp, a->model, b->stamp, b->model);
}
