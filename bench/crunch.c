/* PHOLD's mesh, where each hop takes costly work and no two have the same time. The work is a
 * computed value, or for comparison a plain call. */
#include "workload.h"

#include <stdlib.h>

enum { NEIGHBOURS = 4 };

typedef struct {
    uint64_t route, left;
} Token;

typedef struct {
    Token token;
    uint64_t work;
} Job;

typedef struct {
    TAC_INPUT(Token) in;
    Tally tally;
    uint64_t longest_wait, work;
    bool is_plain;
    TAC_OUTPUT(Token) out[NEIGHBOURS];
} Cruncher;

TAC_COMPUTATION(crunch, Job, job, Token) {
    return (Token){mix_times(job.token.route, job.work), job.token.left - 1};
}

TAC_HANDLER(Cruncher, in, Token token) {
    tally_add(&self->tally, token.route ^ (uint64_t)tac_now(self));
    if (token.left <= 1)
        return;
    tac_time wait = (tac_time)(1 + (token.route >> 8) % self->longest_wait);
    Job job = {token, self->work};
    if (self->is_plain)
        tac_send_after(&self->out[token.route % NEIGHBOURS], wait, crunch(job));
    else
        tac_send_computed(&self->out[token.route % NEIGHBOURS], wait, crunch, job);
}

TAC_MODEL(Cruncher, TAC_PORTS(in, out));

static void build_mesh(Trial *trial, bool is_plain) {
    static const uint64_t hops[NEIGHBOURS] = {1, 7, 61, 509};
    uint64_t count = PARAMETER(trial, 'N');
    uint64_t tokens = PARAMETER(trial, 'E');
    Cruncher **nodes = allocate(count, sizeof(Cruncher *));
    for (uint64_t i = 0; i < count; i++) {
        nodes[i] = require(tac_add(trial->sim, Cruncher, TAC_INDEXED("node", i),
                                   .longest_wait = PARAMETER(trial, 'D'),
                                   .work = PARAMETER(trial, 'W'), .is_plain = is_plain));
        enrol(trial, &nodes[i]->tally);
    }
    for (uint64_t i = 0; i < count; i++) {
        for (size_t k = 0; k < NEIGHBOURS; k++)
            tac_connect(&nodes[i]->out[k], &nodes[(i + hops[k]) % count]->in);
        for (uint64_t e = 0; e < tokens; e++)
            tac_schedule(&nodes[i]->in, tac_at(1),
                         (Token){mix(i * tokens + e), PARAMETER(trial, 'H')});
    }
    free(nodes);
    trial->ops = count * tokens * PARAMETER(trial, 'H');
}

static void build_computed(Trial *trial) {
    build_mesh(trial, false);
}

static void build_plain(Trial *trial) {
    build_mesh(trial, true);
}

const Workload crunch_workloads[] = {
    {"crunch", "N=1024 E=16 H=20 D=1000000000 W=1000", build_computed, NULL},
    {"crunch-plain", "N=1024 E=16 H=20 D=1000000000 W=1000", build_plain, NULL},
    {0},
};
