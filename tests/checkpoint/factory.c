/* A bench with a little of all that a checkpoint holds. Release 0.1.0 wrote the files in version-1/
 * from it, so its models and wiring must not change. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tactus/main.h>
#include <tactus/tactus.h>

typedef struct {
    int32_t size;
    double weight;
} Part;
TAC_STRUCT(Part, size, weight);

TAC_QUEUEING(Line, Part);

typedef struct {
    TAC_INPUT(LineJob) in;
    TAC_TIMER(void) rest;
    TAC_OBSERVABLE(uint64_t) seen;
    double scale;
    tac_counter rests;
    tac_tally weights;
    tac_level batch;
    tac_histogram ages;
    uint64_t *ids;
    size_t count;
} Inspector;

TAC_HANDLER(Inspector, in, LineJob job) {
    uint64_t *ids = realloc(self->ids, (self->count + 1) * sizeof *ids);
    if (!ids) {
        tac_fail(self, "out of memory");
        return;
    }
    self->ids = ids;
    ids[self->count++] = job.id;
    tac_tally_add(&self->weights, self->scale * job.payload.weight);
    tac_level_add(self, &self->batch, 1);
    tac_histogram_add(&self->ages, tac_to_seconds(tac_now(self) - job.created));
    tac_send(&self->seen, self->count);
    tac_arm(&self->rest, tac_after(TAC_SECONDS(2)));
}

TAC_HANDLER(Inspector, rest) {
    tac_counter_add(&self->rests, 1);
    tac_level_set(self, &self->batch, 0);
}

TAC_SAVE(Inspector) {
    tac_save_list(archive, "ids", uint64_t, self->ids, self->count);
}

TAC_LOAD(Inspector) {
    tac_load_list(archive, "ids", uint64_t, &self->ids, &self->count);
    self->scale = built->scale;
}

TAC_DROP(Inspector) {
    free(self->ids);
}

TAC_MODEL(Inspector, TAC_PORTS((in, LineJob), rest, seen),
          TAC_STATE((rests, tac_counter), (weights, tac_tally), (batch, tac_level),
                    (ages, tac_histogram)));

typedef struct {
    double scale;
    const Inspector *inspector;
} Factory;

TAC_BENCH(Factory) {
    LineSource *plain = tac_add(sim, LineSource, "plain", .gap = TAC_DISTRIBUTION(EXPONENTIAL, 1),
                                .payload = {3, 1.5});
    LineSource *urgent = tac_add(sim, LineSource, "urgent", .gap = TAC_DISTRIBUTION(EXPONENTIAL, 3),
                                 .priority = 1, .payload = {7, 0.25});
    LineServers *lathes =
        tac_add(sim, LineServers, "lathes", .count = 2, .discipline = TAC_PREEMPTIVE,
                .service = TAC_DISTRIBUTION(EXPONENTIAL, 1.7));
    LineRouter *fork = tac_add(sim, LineRouter, "fork", .ways = 2);
    LineQueue *rack = tac_add(sim, LineQueue, "rack", .capacity = 4, .discipline = TAC_LAST_IN);
    LineServers *oven = tac_add(sim, LineServers, "oven", .count = 1,
                                .service = TAC_DISTRIBUTION(EXPONENTIAL, 2.5));
    LineDelay *belt = tac_add(sim, LineDelay, "belt", .delay = TAC_DISTRIBUTION(EXPONENTIAL, 4));
    LineSink *door = tac_add(sim, LineSink, "door");
    Inspector *inspector = tac_add(sim, Inspector, "inspector", .scale = self->scale);
    tac_connect(&plain->out, &lathes->in);
    tac_connect(&urgent->out, &lathes->in);
    tac_connect(&lathes->out, &fork->in);
    tac_connect(&fork->out[0], &rack->in);
    tac_connect(&rack->out, &oven->in);
    tac_connect(&oven->ready, &rack->ready);
    tac_connect(&oven->out, &door->in);
    tac_connect(&fork->out[1], &belt->in);
    tac_set_latency(tac_connect(&belt->out, &inspector->in), TAC_SECONDS(3));
    self->inspector = inspector;
}

TAC_SUMMARY(Factory) {
    uint64_t digest = 0;
    for (size_t i = 0; i < self->inspector->count; i++)
        digest = digest * 31 + self->inspector->ids[i];
    printf("digest=%" PRIx64 "\n", digest);
}

TAC_PROGRAM(Factory, TAC_PARAMETERS((scale, 1.0, "What weights are multiplied by")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Factory, .about = "A factory.", .until = TAC_SECONDS(120));
}
