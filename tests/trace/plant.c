/* A program for the tests of traces: a chain of causes through every way of passing a message, and
 * models whose names and values are awkward in every format. */
#include "described.h"
#include "type/type.h"

#include <math.h>
#include <tactus/list.h>
#include <tactus/main.h>
#include <tactus/tactus.h>

typedef struct {
    TAC_TIMER(void) tick;
    TAC_OUTPUT(int) reading;
    int ticks, glitch_at;
    tac_duration period;
} Sensor;

TAC_INIT(Sensor) {
    tac_arm(&self->tick, tac_every(self->period));
}

TAC_HANDLER(Sensor, tick) {
    self->ticks++;
    tac_send_after(&self->reading, TAC_MS(100), self->ticks == self->glitch_at ? -1 : self->ticks);
}

TAC_MODEL(Sensor, TAC_PORTS(tick, reading), TAC_STATE(ticks, glitch_at), TAC_FIXED(period));

typedef struct {
    TAC_REPLIER(int, double) draw;
    double ohms;
} Load;

TAC_ANSWER(Load, draw, int volts) {
    return volts / self->ohms;
}

TAC_MODEL(Load, TAC_PORTS(draw), TAC_STATE(ohms));

TAC_LIST(Readings, int);

typedef struct {
    TAC_INPUT(int) reading;
    TAC_REQUEST(int, double) poll;
    TAC_OBSERVABLE(bool) busy;
    TAC_OUTPUT(double) total;
    int fail_at;
    bool is_high[2];
    Readings odd_readings;
} Controller;

TAC_HANDLER(Controller, reading, int reading) {
    if (reading == self->fail_at)
        tac_fail(self, "overheated");
    if (reading % 2)
        tac_list_push(self, &self->odd_readings, reading);
    tac_ask(&self->poll, reading);
}

TAC_REPLIES(Controller, poll, int volts, const double *amps, size_t count) {
    self->is_high[1] = volts > 1;
    tac_set(&self->busy, volts > 1);
    tac_send(&self->total, amps[0] + amps[count - 1]);
}

TAC_BUILD(Controller) {
    for (size_t i = 0; i < 2; i++)
        tac_connect(&self->poll,
                    &tac_add(self, Load, TAC_INDEXED("load", i), .ohms = i ? 4 : 2)->draw);
}

TAC_MODEL(Controller, TAC_PORTS(reading, poll, busy, total),
          TAC_STATE(fail_at, is_high, odd_readings));

typedef struct {
    TAC_INPUT(double) in;
    TAC_INPUT(int) echo;
    TAC_OUTPUT(int) again;
} Meter;

TAC_HANDLER(Meter, in, double value) {
    (void)value;
}

TAC_HANDLER(Meter, echo, int left) {
    if (left)
        tac_send(&self->again, left - 1);
}

TAC_MODEL(Meter, TAC_PORTS(in, echo, again));

typedef struct {
    bool present;
    char text[24];
} Remark;
TAC_OPTIONAL(Remark, present, text);

typedef enum { FORMULA, SPACED } Mood;
TAC_ENUM(Mood, (FORMULA, "=1+1"), (SPACED, "a \"b\" $end"));

typedef struct {
    TAC_OUTPUT(Remark) remark;
    TAC_OUTPUT(Mood) mood;
    TAC_OUTPUT(Packet) packet;
    TAC_OUTPUT(double) real;
    TAC_OUTPUT(uint64_t) wide[2];
} Oddity;

TAC_INIT(Oddity) {
    static const Remark remarks[] = {{true, "=cmd|' /C calc'!A0"},
                                     {true, "a,\"b\";\n\tc\\"},
                                     {true, "\xFF\xC3\xA9\x1B"},
                                     {true, "TRUE"},
                                     {true, "12"},
                                     {true, "word"},
                                     {true, "None"},
                                     {true, ""},
                                     {false, "hidden"}};
    for (size_t i = 0; i < sizeof remarks / sizeof *remarks; i++)
        tac_send_after(&self->remark, TAC_NS(i + 1), remarks[i]);
    static const double reals[] = {NAN, -INFINITY, -1.5e-7, INFINITY};
    for (size_t i = 0; i < sizeof reals / sizeof *reals; i++)
        tac_send_after(&self->real, TAC_NS(i + 1), reals[i]);
    tac_send(&self->mood, (Mood)FORMULA);
    tac_send_after(&self->mood, TAC_NS(1), (Mood)SPACED);
    tac_send(&self->wide[1], UINT64_MAX);
    Packet packet = sample_packet();
    tac_send(&self->packet, packet);
    tac__value_release(TAC_TYPE(Packet), &packet);
}

TAC_MODEL(Oddity, TAC_PORTS((remark, Remark), (mood, Mood), (packet, Packet), real, wide));

typedef struct {
    int glitch_at, fail_at, echoes, seconds;
    bool odd;
} Plant;

TAC_BENCH(Plant) {
    static const char *const names[] = {"=A1", "a \"b\", $end;", "caf\xC3\xA9\xFF\\", "'007"};
    Sensor *sensor = tac_add(sim, Sensor, "sensor", .glitch_at = self->glitch_at,
                             .period = TAC_SECONDS(self->seconds));
    Controller *controller = tac_add(sim, Controller, "controller", .fail_at = self->fail_at);
    Meter *meter = tac_add(sim, Meter, "meter");
    tac_add(controller, Load, "spare"); /* a submodel that does not follow its parent */
    tac_set_latency(tac_connect(&sensor->reading, &controller->reading), TAC_MS(20));
    tac_connect(&controller->total, &meter->in);
    tac_connect(&meter->again, &meter->echo);
    if (self->echoes)
        tac_schedule(&meter->echo, tac_at(TAC_MS(1)), self->echoes);
    for (size_t i = 0; self->odd && i < sizeof names / sizeof *names; i++)
        tac_add(sim, Oddity, names[i]);
}

TAC_PROGRAM(Plant, TAC_PARAMETERS((glitch_at, 0, "The tick whose reading is wrong"),
                                  (fail_at, 0, "The reading that fails the run"),
                                  (echoes, 0, "The length of a chain of messages"),
                                  (seconds, 1, "The period of the sensor"),
                                  (odd, false, "Whether there are awkward models")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Plant, .until = TAC_MS(3500));
}
