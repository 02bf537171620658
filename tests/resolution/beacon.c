/* A program, and a library, that is compiled for several resolutions. A beacon sends the time. */
#include <stdio.h>
#include <tactus/library.h>
#include <tactus/tactus.h>

typedef struct {
    TAC_INPUT(void) tick, beat;
    TAC_OUTPUT(tac_time) out;
    tac_duration period;
    double hz;
    uint64_t beats;
} Beacon;

TAC_INIT(Beacon) {
    tac_schedule(&self->tick, tac_every(self->period));
    if (self->hz > 0)
        tac_schedule(&self->beat, tac_every_hz(self->hz));
}

TAC_HANDLER(Beacon, tick) {
    tac_send(&self->out, tac_now(self));
}

TAC_HANDLER(Beacon, beat) {
    self->beats++;
}

TAC_MODEL(Beacon, TAC_PORTS(tick, beat, (out, tac_time)), TAC_STATE(beats), TAC_FIXED(period, hz));

typedef struct {
    TAC_INPUT(tac_time) in;
    tac_time heard, deadline;
    int64_t bare;
    bool has_statistics;
    tac_level lamp;
    tac_histogram times;
} Listener;

TAC_HANDLER(Listener, in, tac_time sent) {
    self->heard = sent;
    if (!self->has_statistics)
        return;
    tac_level_set(self, &self->lamp, 1 - self->lamp.value);
    tac_histogram_add(&self->times, tac_to_seconds(sent));
}

TAC_MODEL(Listener, TAC_PORTS((in, tac_time)),
          TAC_STATE((heard, tac_time), (deadline, tac_time), bare, lamp, times),
          TAC_FIXED(has_statistics));

typedef struct {
    tac_duration period, latency;
    double hz;
    int bare;
    bool statistics;
    Beacon *beacon;
    Listener *listener;
} Signals;

TAC_BENCH(Signals) {
    self->beacon = tac_add(sim, Beacon, "beacon", .period = self->period, .hz = self->hz);
    self->listener =
        tac_add(sim, Listener, "listener", .deadline = self->statistics ? TAC_TIME_NEVER : 0,
                .bare = self->bare, .has_statistics = self->statistics);
    tac_set_latency(tac_connect(&self->beacon->out, &self->listener->in), self->latency);
}

TAC_SUMMARY(Signals) {
    tac_date date = {0};
    tac_date_at(sim, self->listener->heard, &date);
    printf("heard %s on %s, %d beats%s\n", tac_time_text(self->listener->heard).text,
           tac_date_text(date).text, (int)self->beacon->beats,
           self->listener->deadline == TAC_TIME_NEVER ? ", for ever" : "");
}

TAC_PROGRAM(Signals, TAC_PARAMETERS(((period, tac_duration), TAC_SECONDS(1), "Between signals"),
                                    ((latency, tac_duration), TAC_MS(500), "Of a signal"),
                                    (hz, 0.0, "The rate of beats"),
                                    (bare, 0, "A member that might be a time"),
                                    (statistics, false, "Whether to keep any")));

TAC_LIBRARY("Sends the time.", TAC_EXPORT_BENCH(Signals, .epoch = "2000-01-01"));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Signals, .epoch = "2000-01-01");
}
