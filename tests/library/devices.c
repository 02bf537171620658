#include "devices.h"

#include <math.h>
#include <tactus/list.h>

TAC_HANDLER(Amplifier, in, double value) {
    if (value < 0) {
        tac_fail(self, "%g is negative", value);
        return;
    }
    tac_log(self, TAC_LOG_INFO, "got %g", value);
    tac_set(&self->count, self->count.value + 1);
    tac_tally_add(&self->sizes, fmin(value, 1e9));
    tac_send_after(&self->out, self->delay, self->gain * value);
    tac_send(&self->place, self->corners[self->pace]);
}

TAC_ANSWER(Amplifier, would, double value) {
    return self->gain * value;
}

TAC_MODEL(Amplifier, TAC_PORTS(in, out, would, (place, Point), count),
          TAC_STATE((delay, tac_duration), (corners, Point), (pace, Pace), label,
                    (sizes, tac_tally)),
          TAC_FIXED(note), TAC_PARAMETERS((gain, 2, "What it multiplies by")));

/* Sends a random number every period. */
typedef struct {
    TAC_INPUT(void) tick;
    TAC_OUTPUT(double) out;
    TAC_REQUEST(double, double) ask;
    tac_duration period;
} Noise;

TAC_INIT(Noise) {
    tac_schedule(&self->tick, tac_every(self->period));
}

TAC_HANDLER(Noise, tick) {
    tac_send(&self->out, tac_uniform(self, 0, 1));
}

TAC_REPLIES(Noise, ask, double request, const double *replies, size_t count) {
    tac_log(self, TAC_LOG_DEBUG, "%zu replies", count);
}

TAC_MODEL(Noise, TAC_PORTS(tick, out, ask),
          TAC_PARAMETERS(((period, tac_duration), TAC_MS(1), "")));

/* Every kind of value, sent back. */

typedef struct {
    bool is_set;
    int16_t value;
} Limit;
TAC_OPTIONAL(Limit, is_set, value);

typedef enum { STOP, GO_TO } Verb;
TAC_ENUM(Verb, (STOP, "Stop"), (GO_TO, "GoTo"));

typedef struct {
    Verb verb;
    union {
        Point to;
    } as;
} Order;
TAC_UNION(Order, (verb, Verb), STOP, (GO_TO, (as.to, Point)));

typedef struct {
    int8_t low;
    uint64_t high;
} Span;
TAC_TUPLE(Span, low, high);

TAC_LIST(Route, Point);

typedef struct {
    bool flag;
    Pace pace;
    tac_time when;
    char name[6];
    int32_t grid[2][2];
    Point point;
} Record;
TAC_STRUCT(Record, flag, (pace, Pace), (when, tac_time), name, grid, (point, Point));

typedef struct {
    tac_bytes data;
    Limit limit;
    Order order;
    Span span;
    Route route;
} Parcel;
TAC_STRUCT(Parcel, data, (limit, Limit), (order, Order), (span, Span), (route, Route));

typedef struct {
    int secret;
} Opaque;

typedef struct {
    TAC_REPLIER(Record, Record) record;
    TAC_REPLIER(Parcel, Parcel) parcel;
    TAC_REPLIER(Pace, Pace) pace;
    TAC_REPLIER(tac_duration, tac_duration) time;
    TAC_OUTPUT(void) pulse;
    TAC_OUTPUT(Opaque) opaque[2];
} Echo;

TAC_ANSWER(Echo, record, Record value) {
    return value;
}

TAC_ANSWER(Echo, parcel, Parcel value) {
    return value;
}

TAC_ANSWER(Echo, pace, Pace value) {
    return value;
}

TAC_ANSWER(Echo, time, tac_duration value) {
    return value;
}

TAC_MODEL(Echo, TAC_PORTS((record, Record, Record), (parcel, Parcel, Parcel), (pace, Pace, Pace),
                          (time, tac_duration, tac_duration), pulse, opaque));

/* Noise through an amplifier. */
typedef struct {
    double gain;
    bool is_loud;
    TAC_FIFO(double) heard;
} Chain;

TAC_BENCH(Chain) {
    if (self->gain < 0) {
        tac_fail(sim, "gain must not be negative");
        return;
    }
    Noise *noise = tac_add(sim, Noise, "noise");
    Amplifier *first = tac_add(sim, Amplifier, "first", .gain = self->gain);
    Amplifier *second = tac_add(sim, Amplifier, "second", .gain = self->is_loud ? 100 : 1);
    tac_connect(&noise->out, &first->in);
    tac_connect(&noise->ask, &first->would);
    tac_set_latency(tac_connect(&first->out, &second->in), TAC_US(10));
    tac_watch(&second->out, &self->heard);
    tac_serve(&first->in, "line");
    tac_serve(&self->heard, "line");
}

TAC_PROGRAM(Chain, TAC_PARAMETERS((gain, 3, "Of the first stage")),
            TAC_OPTIONS((is_loud, false, "Turn up the second")));

TAC_LIBRARY("Devices for tests.", TAC_EXPORT(Amplifier, "Multiplies."),
            TAC_EXPORT(Noise, "Hisses."), TAC_EXPORT(Echo, "Answers."),
            TAC_EXPORT_BENCH(Chain, .about = "Noise, twice amplified.", .until = TAC_MS(50),
                             .epoch = "2031-01-01", .config = {.seed = 7}));
