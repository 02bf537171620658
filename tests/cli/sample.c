/* A program with every kind of parameter, and with ways to misbehave, for the tests to run. */
#include <inttypes.h>
#include <tactus/main.h>
#include <tactus/tactus.h>

typedef enum { CALM, BRISK } Mood;
TAC_ENUM(Mood, (CALM, "calm"), (BRISK, "brisk"));

typedef struct {
    bool is_set;
    double value;
} Limit;
TAC_OPTIONAL(Limit, is_set, value);

typedef struct {
    TAC_INPUT(void) tick;
    TAC_OUTPUT(uint64_t) out;
    tac_duration period;
    tac_time fails_at;
    uint64_t ticks;
} Ticker;

TAC_INIT(Ticker) {
    tac_log(self, TAC_LOG_INFO, "started");
    tac_schedule(&self->tick, tac_every(self->period));
}

TAC_HANDLER(Ticker, tick) {
    if (tac_now(self) == self->fails_at)
        tac_fail(self, "worn out");
    tac_send(&self->out, ++self->ticks);
}

TAC_MODEL(Ticker, TAC_PORTS(tick, out),
          TAC_STATE((period, tac_duration), (fails_at, tac_time), ticks));

typedef struct {
    TAC_INPUT(uint64_t) in;
    uint64_t last;
} Counter;

TAC_HANDLER(Counter, in, uint64_t ticks) {
    if (ticks == 0)
        tac_fail(self, "ticks count from 1");
    self->last = ticks;
}

TAC_MODEL(Counter, TAC_PORTS(in), TAC_STATE(last));

typedef struct {
    tac_duration period;
    tac_time fails_at;
    double gain;
    uint8_t size;
    bool is_loud;
    Mood mood;
    Limit limit;
    char label[32];
    tac_bytes note;

    char listen[32];
    bool show_date;

    const Ticker *ticker;
    const Counter *counter;
    int every;
} Sample;

TAC_BENCH(Sample) {
    if (self->gain < 0)
        tac_fail(sim, "gain must not be negative");
    Ticker *ticker =
        tac_add(sim, Ticker, "ticker", .period = self->period, .fails_at = self->fails_at);
    Counter *counter = tac_add(sim, Counter, self->label);
    tac_connect(&ticker->out, &counter->in);
    self->ticker = ticker;
    self->counter = counter;
}

TAC_SUMMARY(Sample) {
    printf("now=%" PRId64 "\nticks=%" PRIu64 "\ncounted=%" PRIu64 "\nthreads=%u\n", tac_now(sim),
           self->ticker->ticks, self->counter->last, tac_sim_threads(sim));
    printf("gain=%g\nsize=%d\nis_loud=%d\nmood=%d\nlimit=%g\nlabel=%s\nnote=%zu\nlisten=%s\n",
           self->gain, self->size, self->is_loud, self->mood,
           self->limit.is_set ? self->limit.value : -1, self->label, self->note.size, self->listen);
    if (self->every)
        printf("every=%d\n", self->every);
    tac_date date;
    if (self->show_date && tac_date_at(sim, tac_now(sim), &date) == TAC_OK)
        printf("date=%s\n", tac_date_text(date).text);
}

TAC_PROGRAM(Sample,
            TAC_PARAMETERS(((period, tac_duration), TAC_SECONDS(1), "Between two ticks"),
                           ((fails_at, tac_time), 0, "When the ticker fails"),
                           (gain, 0.5, "A real number"), (size, 3, "A small integer"),
                           (is_loud, false, "A switch"), ((mood, Mood), CALM, "A choice"),
                           ((limit, Limit), {0}, "An optional number"),
                           (label, "counter", "The counter's name"), (note, {0}, "Any text")),
            TAC_OPTIONS((listen, "nowhere", "An option with a value", "ADDRESS"),
                        (show_date, false, "An option without one"),
                        (every, 0, "One with a standard name", "N")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Sample, .about = "Counts ticks.", .until = TAC_SECONDS(10),
                    .epoch = "2030-01-01");
}
