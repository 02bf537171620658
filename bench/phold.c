/* PHOLD: tokens hop about a mesh, and wait a random time at each model. */
#include "workload.h"

#include <stdlib.h>
#include <tactus/library.h>

enum { NEIGHBOURS = 4 };

typedef struct {
    uint64_t route, left;
} Token;
TAC_STRUCT(Token, route, left);

typedef struct {
    TAC_INPUT(Token) in;
    Tally tally;
    uint64_t longest_wait, work;
    TAC_OUTPUT(Token) out[NEIGHBOURS];
} Node;

TAC_HANDLER(Node, in, Token token) {
    tally_add(&self->tally, mix_times(token.route, self->work) ^ (uint64_t)tac_now(self));
    if (token.left <= 1)
        return;
    tac_time wait = (tac_time)(1 + (token.route >> 8) % self->longest_wait);
    tac_send_after(&self->out[token.route % NEIGHBOURS], wait,
                   (Token){mix(token.route), token.left - 1});
}

TAC_MODEL(Node, TAC_PORTS((in, Token), (out, Token)), TAC_STATE(tally, longest_wait, work));

TAC_LIBRARY("For race/in_process.py.", TAC_EXPORT(Node, "Holds tokens, and passes them on."));

static void build_phold(Trial *trial) {
    static const uint64_t hops[NEIGHBOURS] = {1, 7, 61, 509};
    uint64_t count = PARAMETER(trial, 'N');
    uint64_t tokens = PARAMETER(trial, 'E');
    tac_time latency = TAC_NS(PARAMETER(trial, 'L'));
    Node **nodes = allocate(count, sizeof(Node *));
    for (uint64_t i = 0; i < count; i++) {
        nodes[i] = ADD(trial, Node, "node", i);
        nodes[i]->longest_wait = PARAMETER(trial, 'D');
        nodes[i]->work = PARAMETER(trial, 'W');
        enrol(trial, &nodes[i]->tally);
    }
    for (uint64_t i = 0; i < count; i++) {
        for (size_t k = 0; k < NEIGHBOURS; k++) {
            tac_connection link = tac_connect(&nodes[i]->out[k], &nodes[(i + hops[k]) % count]->in);
            if (latency)
                tac_set_latency(link, latency);
        }
        for (uint64_t e = 0; e < tokens; e++)
            tac_schedule(&nodes[i]->in, tac_at(1),
                         (Token){mix(i * tokens + e), PARAMETER(trial, 'H')});
    }
    free(nodes);
    trial->ops = count * tokens * PARAMETER(trial, 'H');
}

const Workload phold_workloads[] = {
    {"phold", "N=1024 E=16 H=200 D=1000000000 W=0 L=0", build_phold, NULL},
    {"phold-dense", "N=1024 E=16 H=200 D=8 W=0 L=0", build_phold, NULL},
    {"phold-large", "N=262144 E=4 H=8 D=1000000000 W=0 L=0", build_phold, NULL},
    {"phold-work", "N=1024 E=16 H=20 D=8 W=200 L=0", build_phold, NULL},
    {"phold-link", "N=16384 E=4 H=50 D=1000000 W=0 L=100000", build_phold, NULL},
    {0},
};
