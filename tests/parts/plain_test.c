/* Servers that use no rare feature take a short way, which must be just the same as the full one.
 */
#include "measures.h"

typedef struct {
    alignas(16) double weight;
    int32_t sizes[9];
} Crate;
TAC_STRUCT(Crate, weight, sizes);

TAC_QUEUEING(Dock, Crate);

typedef struct {
    TAC_INPUT(DockJob) in;
    TAC_INPUT(uint64_t) load;
    uint64_t story; /* a hash of all that it has had, in order */
} Witness;

static void note(Witness *self, uint64_t word) {
    self->story = (self->story ^ word) * 0x100000001B3 + (uint64_t)tac_now(self);
}

TAC_HANDLER(Witness, in, DockJob job) {
    note(self, job.id);
    note(self, (uint64_t)job.payload.sizes[8]);
}

TAC_HANDLER(Witness, load, uint64_t jobs) {
    note(self, jobs);
}

TAC_MODEL(Witness, TAC_PORTS((in, DockJob), load));

#define MEAN(seconds) ((tac_distribution)TAC_DISTRIBUTION(EXPONENTIAL, seconds))

typedef struct {
    tac_sim *sim;
    DockServers *cranes;
    Witness *witness;
    TAC_FIFO(uint64_t) requests;
} Port;

/* Watching `ready` changes nothing but the way. */
static void build(Port *port, bool takes_full_way) {
    tac_sim *sim = port->sim = seeded(7);
    port->cranes = tac_add(sim, DockServers, "cranes", .service = MEAN(1.9), .count = 2);
    port->witness = tac_add(sim, Witness, "witness");
    for (int i = 0; i < 3; i++) {
        DockSource *ships = tac_add(sim, DockSource, TAC_INDEXED("ships", i), .gap = MEAN(3),
                                    .priority = i, .payload = {.sizes[8] = i + 1});
        tac_connect(&ships->out, &port->cranes->in);
    }
    tac_connect(&port->cranes->out, &port->witness->in);
    tac_connect(&port->cranes->rejected, &port->witness->in);
    tac_connect(&port->cranes->load, &port->witness->load);
    if (takes_full_way)
        tac_watch(&port->cranes->ready, &port->requests);
}

enum { STAGES = 13 };

static void change(DockServers *cranes, int stage) {
    static const tac_discipline orders[STAGES] = {
        [1] = TAC_BY_PRIORITY, [2] = TAC_LAST_IN, [5] = TAC_PREEMPTIVE, [6] = TAC_BY_PRIORITY};
    cranes->discipline = orders[stage];
    cranes->count = stage == 3 ? 1 : stage == 4 ? 5 : 2;
    cranes->capacity = stage == 7 ? 3 : TAC_UNLIMITED;
    cranes->batch_max = stage == 8 ? 3 : 0;
    cranes->service =
        stage == 9 ? (tac_distribution)TAC_DISTRIBUTION(DISCRETE, 0, 1, 3, 1) : MEAN(1.9);
    cranes->patience =
        stage == 11 ? MEAN(2) : (tac_distribution)TAC_DISTRIBUTION(CONSTANT, INFINITY);
}

TEST(both_ways_agree_while_the_host_changes_the_parameters) {
    Port plain;
    Port full;
    build(&plain, false);
    build(&full, true);
    int plain_stages = 0;
    for (int stage = 0; stage < STAGES; stage++) {
        change(plain.cranes, stage);
        change(full.cranes, stage);
        assert_int_equal(tac_run_for(plain.sim, TAC_SECONDS(500)), TAC_DEADLINE);
        assert_int_equal(tac_run_for(full.sim, TAC_SECONDS(500)), TAC_DEADLINE);
        assert_int_equal(plain.witness->story, full.witness->story);
        assert_memory_equal(&plain.cranes->length, &full.cranes->length, sizeof(tac_level));
        assert_memory_equal(&plain.cranes->busy, &full.cranes->busy, sizeof(tac_level));
        assert_memory_equal(&plain.cranes->wait, &full.cranes->wait, sizeof(tac_tally));
        assert_false(full.cranes->tac__setup.is_plain);
        plain_stages += plain.cranes->tac__setup.is_plain;
    }
    assert_in_range(plain_stages, 8, STAGES - 3);
    assert_true(plain.cranes->rejections.count && plain.cranes->preemptions.count &&
                plain.cranes->abandonments.count);
    tac_sim_free(plain.sim);
    tac_sim_free(full.sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ways_agree_while_the_host_changes_the_parameters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
