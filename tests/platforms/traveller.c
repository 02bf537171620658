/* A bench that must be the same on every platform. It has draws, text and arithmetic in
 * floating point, and calls no maths library. */
#include <inttypes.h>
#include <stdio.h>
#include <tactus/main.h>

typedef struct {
    uint32_t number;
    double weight;
    float volume;
    char label[8];
} Parcel;

TAC_STRUCT(Parcel, number, weight, volume, label);

typedef struct {
    TAC_INPUT(void) tick;
    TAC_OUTPUT(Parcel) out;
    uint32_t sent;
} Sender;

TAC_HANDLER(Sender, tick) {
    Parcel parcel = {++self->sent, tac_uniform(self, 0.1, 30), (float)self->sent / 7, "für"};
    tac_send(&self->out, parcel);
}

TAC_MODEL(Sender, TAC_PORTS(tick, out), TAC_STATE(sent));

typedef struct {
    TAC_INPUT(Parcel) in;
    TAC_INPUT(int64_t) recount; /* which is a `long` here and a `long long` there */
    TAC_OUTPUT(double) load;
    double mean;
    int64_t count;
} Depot;

TAC_HANDLER(Depot, in, Parcel parcel) {
    self->count++;
    self->mean = 0.9 * self->mean + 0.1 * parcel.weight * parcel.volume; /* which could be fused */
    tac_send(&self->load, self->mean);
}

TAC_HANDLER(Depot, recount, int64_t more) {
    self->count += more;
}

TAC_MODEL(Depot, TAC_PORTS(in, recount, load), TAC_STATE(mean, count));

typedef struct {
    int64_t more;
    Depot *depot;
} Post;

TAC_BENCH(Post) {
    self->depot = tac_add(sim, Depot, "depot");
    tac_schedule(&self->depot->recount, tac_every(TAC_SECONDS(7)), self->more);
    for (int i = 0; i < 8; i++) {
        char name[] = {'s', (char)('0' + i), '\0'};
        Sender *sender = tac_add(sim, Sender, name);
        tac_set_latency(tac_connect(&sender->out, &self->depot->in), TAC_MS(1500));
        tac_schedule(&sender->tick, tac_every(TAC_MS(250 * (1 + i % 3))));
    }
}

TAC_SUMMARY(Post) {
    printf("count=%" PRId64 "\nmean=%.17g\n", self->depot->count, self->depot->mean);
}

TAC_PROGRAM(Post, TAC_PARAMETERS((more, 1, "What each recount adds")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Post, .about = "Sends parcels to a depot.");
}
