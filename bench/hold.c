#include "hold.h"

#include <tactus/queue.h>
#include <uv.h>

enum { HORIZON = 1000000 };

typedef TAC_QUEUE(uint64_t, uint64_t) Queue;

static uint64_t mix(uint64_t x) {
    uint64_t z = x + UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

static bool fill(Queue *queue, uint64_t pending) {
    for (uint64_t p = 0; p < pending; p++)
        if (tac_queue_schedule(queue, mix(p) % HORIZON, p) < 0)
            return false;
    return true;
}

static bool hold(Queue *queue, uint64_t pops, bool ordered, uint64_t *checksum) {
    uint64_t sum = 0;
    for (uint64_t n = tac_queue_length(queue), end = n + pops; n < end; n++) {
        uint64_t time;
        uint64_t value;
        if (!tac_queue_pop(queue, &time, &value) ||
            tac_queue_schedule(queue, time + 1 + mix(n) % HORIZON, n) < 0)
            return false;
        sum = ordered ? mix(sum ^ time ^ value) : sum + (time ^ value);
    }
    *checksum = sum;
    return true;
}

bool hold_run(uint64_t pending, uint64_t pops, bool ordered, uint64_t *checksum,
              uint64_t *elapsed_ns) {
    Queue queue = {0};
    bool filled = fill(&queue, pending);
    uint64_t start = uv_hrtime();
    bool held = filled && hold(&queue, pops, ordered, checksum);
    *elapsed_ns = uv_hrtime() - start;
    tac_queue_free(&queue);
    return held;
}
