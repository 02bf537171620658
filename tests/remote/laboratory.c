/* A program for the server's tests, with every shape of payload and every way of going wrong. */
#include <stdlib.h>
#include <string.h>
#include <tactus/main.h>
#include <tactus/tactus.h>
#include <unistd.h>

typedef enum { RED, GREEN } Colour;
TAC_ENUM(Colour, (RED, "Red"), (GREEN, "Green"));

typedef struct {
    bool is_set;
    int32_t value;
} Maybe;
TAC_OPTIONAL(Maybe, is_set, value);

typedef enum { STAY, MOVE } OrderKind;
TAC_ENUM(OrderKind, (STAY, "Stay"), (MOVE, "Move"));

typedef struct {
    OrderKind kind;
    union {
        double distance;
    };
} Order;
TAC_UNION(Order, (kind, OrderKind), STAY, (MOVE, distance));

typedef struct {
    char text[8];
} Name;
TAC_TUPLE(Name, text);

typedef struct {
    int32_t rank;
    Name name;
} Entry;
TAC_TUPLE(Entry, rank, (name, Name));

typedef struct {
    bool flag;
    int8_t small;
    uint64_t large;
    float single;
    char text[8];
    int16_t pair[2];
    Colour colour;
    Maybe maybe;
    Order order;
    tac_duration span;
    tac_time date;
    tac_bytes blob;
    Entry entry;
} Sample;
TAC_STRUCT(Sample, flag, small, large, single, text, pair, (colour, Colour), (maybe, Maybe),
           (order, Order), (span, tac_duration), (date, tac_time), blob, (entry, Entry));

typedef struct {
    char path[200];
} Gate;
TAC_STRUCT(Gate, path);

typedef struct {
    TAC_INPUT(Sample) echo;
    TAC_INPUT(int64_t) note, count;
    TAC_INPUT(uint32_t) inflate, hoard;
    TAC_INPUT(Gate) block;
    TAC_INPUT(tac_bytes) fail;
    TAC_INPUT(void) nothing;
    TAC_OUTPUT(Sample) echoed;
    TAC_OUTPUT(int64_t) noted;
    TAC_OUTPUT(tac_time) stamped;
    TAC_OUTPUT(tac_bytes) inflated;
    TAC_REPLIER(int64_t, int64_t) scale;
    TAC_REPLIER(uint32_t, tac_bytes) zeros;
    TAC_REPLIER(void, int64_t) ignore;
    int64_t factor;
    bool fails_at_init;
    tac_bytes hoarded;
    int tuning;
} Probe;

static tac_bytes zeros(uint32_t size) {
    tac_bytes bytes = {0};
    void *data = calloc(size + 1, 1);
    tac_bytes_new(&bytes, data, size);
    free(data);
    return bytes;
}

TAC_INIT(Probe) {
    if (self->fails_at_init)
        tac_fail(self, "cannot start");
}

TAC_HANDLER(Probe, echo, Sample sample) {
    tac_send(&self->echoed, sample);
}

TAC_HANDLER(Probe, note, int64_t value) {
    tac_send(&self->noted, value);
    tac_send(&self->stamped, tac_now(self));
}

TAC_HANDLER(Probe, count, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        tac_send(&self->noted, i);
}

TAC_HANDLER(Probe, inflate, uint32_t size) {
    tac_bytes bytes = zeros(size);
    tac_send(&self->inflated, bytes);
    tac_bytes_release(&bytes);
}

TAC_HANDLER(Probe, hoard, uint32_t size) {
    tac_bytes_release(&self->hoarded);
    self->hoarded = zeros(size);
}

/* Says that it has begun by removing a file, and goes on once that is back. */
TAC_HANDLER(Probe, block, Gate gate) {
    unlink(gate.path);
    while (access(gate.path, F_OK) != 0)
        usleep(1000);
}

TAC_HANDLER(Probe, fail, tac_bytes text) {
    tac_fail(self, "%.*s", (int)text.size, text.size ? (const char *)text.data : "");
}

TAC_HANDLER(Probe, nothing) {}

TAC_ANSWER(Probe, scale, int64_t value) {
    return self->factor * value;
}

TAC_ANSWER(Probe, zeros, uint32_t size) {
    tac_bytes_release(&self->hoarded);
    return self->hoarded = zeros(size);
}

TAC_ANSWER_LATER(Probe, ignore, tac_ticket ticket) {
    (void)ticket;
}

TAC_DROP(Probe) {
    tac_bytes_release(&self->hoarded);
}

TAC_MODEL(Probe,
          TAC_PORTS((echo, Sample), note, count, inflate, hoard, (block, Gate), fail, nothing,
                    (echoed, Sample), noted, (stamped, tac_time), inflated, scale, zeros, ignore),
          TAC_STATE(factor, fails_at_init, hoarded), TAC_FIXED(tuning));

typedef struct {
    int value;
} Undescribed;

typedef struct {
    TAC_OUTPUT(Undescribed) out;
} Obscure;
TAC_MODEL(Obscure, TAC_PORTS(out));

typedef enum {
    NONE,
    SOURCE_TWICE,
    QUERY_TWICE,
    QUERIES_DIFFER,
    SINK_TWICE,
    UNDESCRIBED,
    BAD_NAME,
    LONG_NAME,
    BAD_FLAG,
    AT_INIT,
    UNSAVABLE
} Flaw;
TAC_ENUM(Flaw, NONE, SOURCE_TWICE, QUERY_TWICE, QUERIES_DIFFER, SINK_TWICE, UNDESCRIBED, BAD_NAME,
         LONG_NAME, BAD_FLAG, AT_INIT, UNSAVABLE);

typedef struct {
    int64_t factor;
    Flaw flaw;
    int tuning, latency;
} Laboratory;

static void serve_under_long_name(Probe *probe, size_t length) {
    char name[TAC_PATH_MAX + 2] = "";
    memset(name, 'x', length);
    tac_serve(&probe->inflated, name);
}

static void add_flaw(tac_sim *sim, Probe *probe, Flaw flaw) {
    if (flaw == SOURCE_TWICE)
        tac_serve(&probe->count, "note");
    if (flaw == QUERY_TWICE)
        tac_serve(&probe->scale, "scale");
    if (flaw == QUERIES_DIFFER)
        tac_serve_with(&probe->zeros, "scale", TAC_SERVE_SHARED);
    if (flaw == SINK_TWICE)
        tac_serve(&probe->stamped, "noted");
    if (flaw == BAD_NAME)
        tac_serve(&probe->note, "a..b");
    if (flaw == LONG_NAME)
        serve_under_long_name(probe, TAC_PATH_MAX + 1);
    if (flaw == BAD_FLAG)
        tac_serve_with(&probe->note, "other", TAC_SERVE_LATEST);
    Obscure *obscure = flaw == UNDESCRIBED || flaw == UNSAVABLE ? tac_add(sim, Obscure, "o") : NULL;
    if (flaw == UNDESCRIBED)
        tac_serve(&obscure->out, "obscure");
}

TAC_BENCH(Laboratory) {
    Probe *probe = tac_add(sim, Probe, "probe", .factor = self->factor,
                           .fails_at_init = self->flaw == AT_INIT, .tuning = self->tuning);
    Probe *twin = tac_add(sim, Probe, "twin", .factor = -1);
    tac_serve(&probe->echo, "echo");
    tac_serve(&probe->note, "note");
    tac_serve(&twin->note, "twin.note");
    tac_serve(&probe->count, "count");
    tac_serve(&probe->inflate, "inflate");
    tac_serve(&probe->hoard, "hoard");
    tac_serve(&probe->block, "block");
    tac_serve(&probe->fail, "fail");
    tac_serve(&probe->nothing, "nothing");

    tac_serve_with(&probe->scale, "scale", TAC_SERVE_SHARED);
    tac_serve_with(&twin->scale, "scale", TAC_SERVE_SHARED);
    tac_serve_with(&probe->zeros, "zeros", TAC_SERVE_RAW);
    tac_serve(&probe->ignore, "ignore");

    tac_serve(&probe->echoed, "echoed");
    tac_serve(&probe->noted, "noted");
    tac_serve(&probe->stamped, "stamped");
    tac_serve(&probe->inflated, "inflated");
    tac_serve_with(&probe->noted, "latest", TAC_SERVE_LATEST | TAC_SERVE_RAW);
    tac_serve_with(&probe->inflated, "last.inflated", TAC_SERVE_LATEST);
    serve_under_long_name(probe, TAC_PATH_MAX);
    TAC_FIFO(int64_t) both;
    tac_watch(&probe->noted, &both);
    tac_connect(&twin->noted, &both);
    tac_serve_with(&both, "both", TAC_SERVE_DISABLED);
    if (self->latency)
        tac_set_latency(tac_connect(&probe->noted, &twin->note), self->latency);
    add_flaw(sim, probe, self->flaw);
}

TAC_PROGRAM(Laboratory, TAC_PARAMETERS((factor, 2, "Of the first reply to a query"),
                                       ((flaw, Flaw), NONE, "What is wrong with the bench"),
                                       (tuning, 0, "Which no checkpoint holds"),
                                       (latency, 0, "Of a wire to the twin, if not 0")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Laboratory, .config.max_inbox_bytes = 1 << 16);
}
