/* The event queue alone, kept at one length. */
#include "workload.h"

#include <tactus/queue.h>
#include <uv.h>

enum { HORIZON = 1000000 };

typedef TAC_QUEUE(uint64_t, uint64_t) Queue;

static bool fill(Queue *queue, uint64_t pending) {
    for (uint64_t p = 0; p < pending; p++)
        if (tac_queue_schedule(queue, mix(p) % HORIZON, p) < 0)
            return false;
    return true;
}

static bool hold(Trial *trial, Queue *queue) {
    Tally tally = {0, trial->is_ordered};
    for (uint64_t n = tac_queue_length(queue), end = n + trial->ops; n < end; n++) {
        uint64_t time;
        uint64_t value;
        if (!tac_queue_pop(queue, &time, &value) ||
            tac_queue_schedule(queue, time + 1 + mix(n) % HORIZON, n) < 0)
            return false;
        tally_add(&tally, time ^ value);
    }
    trial->checksum = tally.sum;
    return true;
}

static tac_status run_hold(Trial *trial) {
    Queue queue = {0};
    trial->ops = PARAMETER(trial, 'M');
    bool filled = fill(&queue, PARAMETER(trial, 'P'));
    uint64_t start = uv_hrtime();
    bool held = filled && hold(trial, &queue);
    trial->run_ns = uv_hrtime() - start;
    tac_queue_free(&queue);
    return held ? TAC_OK : TAC_ERR_MEMORY;
}

const Workload queue_workloads[] = {
    {"hold", "P=1000 M=10000000", NULL, run_hold},
    {"hold-large", "P=1000000 M=10000000", NULL, run_hold},
    {0},
};
