/* A program with a parameter for each way in which one can reach a model. */
#include <stdio.h>
#include <tactus/bridge.h>
#include <tactus/main.h>
#include <tactus/trace.h>

typedef struct {
    TAC_INPUT(void) tick, wake, blink, fail;
    TAC_OUTPUT(double) out;
    TAC_INPUT(double) in;
    TAC_OBSERVABLE(double) rating, reading;
    double gain, half_bias;
    tac_tally level;
    double power, bias, limit;
    tac_duration blinking;
} Amp;

TAC_INIT(Amp) {
    self->half_bias = self->bias / 2;
    tac_set(&self->rating, self->limit);
    tac_set(&self->reading, self->power);
}

TAC_HANDLER(Amp, tick) {
    tac_send(&self->out, self->power * self->gain + self->half_bias);
}

TAC_HANDLER(Amp, in, double value) {
    tac_tally_add(&self->level, value);
    tac_set(&self->reading, self->power * (double)self->level.count);
}

TAC_HANDLER(Amp, wake) {
    tac_schedule(&self->blink, tac_every(self->blinking));
}

TAC_HANDLER(Amp, blink) {}

TAC_HANDLER(Amp, fail) {}

TAC_MODEL(Amp, TAC_PORTS(tick, wake, blink, fail, out, in, rating, reading),
          TAC_STATE(gain, half_bias, level), TAC_FIXED(power, bias, limit, blinking));

typedef struct {
    TAC_INPUT(void) wake, spin, vent;
    TAC_INPUT(tac_bytes) in;
    TAC_OUTPUT(tac_bytes) out;
    int rpm;
    bool spins;
} Fan;

TAC_INIT(Fan) {
    tac_send(&self->out, tac_bytes_printf(self, "boot\n"));
    tac_schedule(&self->wake, tac_at(TAC_SECONDS(2)));
    tac_schedule(&self->vent, tac_repeat(tac_at(TAC_MS(500)), TAC_SECONDS(1)));
}

TAC_HANDLER(Fan, wake) {
    if (self->spins)
        tac_schedule(&self->spin, tac_every(TAC_MINUTES(1) / self->rpm));
}

TAC_HANDLER(Fan, spin) {}

TAC_HANDLER(Fan, vent) {}

TAC_HANDLER(Fan, in, tac_bytes ignored) {}

TAC_MODEL(Fan, TAC_PORTS(wake, spin, vent, in, out), TAC_FIXED(rpm, spins));

typedef struct {
    double step;
} Stroke;
TAC_STRUCT(Stroke, step);

/* Each fixed member reaches the state in another way, none of them in init. */
typedef struct {
    TAC_INPUT(void) tick, power_on;
    TAC_TASKS(Stroke) strokes;
    double cached, rating, peak, draw, travel;
    double mass, volts, load, stroke;
} Pump;

TAC_INIT(Pump) {
    tac_schedule(&self->tick, tac_every(TAC_MS(10)));
    tac_schedule(&self->power_on, tac_at(TAC_SECONDS(3)));
    tac_spawn(&self->strokes, (Stroke){self->stroke / 2});
}

TAC_HANDLER(Pump, power_on) {
    self->rating = 2 * self->volts;
}

TAC_HANDLER(Pump, tick) {
    if (self->cached == 0)
        self->cached = 1 / self->mass;
    self->draw = 3 * self->load;
    if (tac_now(self) < TAC_SECONDS(1))
        self->peak += self->load;
}

TAC_FLAT_TASK(Pump, strokes, Stroke *my) {
    for (;;) {
        TAC_WAIT(tac_sleep(self, TAC_SECONDS(self->load)));
        self->travel += my->step;
    }
}
TAC_END;

TAC_MODEL(Pump, TAC_PORTS(tick, power_on, strokes), TAC_STATE(cached, rating, peak, draw, travel),
          TAC_FIXED(mass, volts, load, stroke));

TAC_CALLBACK(print_value, FILE, file, double, value) {
    fprintf(file, "value %g\n", value);
}

typedef struct {
    double mass, volts, load, stroke;
    bool has_pump, is_watched;
    int rpm;
    bool spins, is_bridged;
    double power, gain, bias, limit;
    tac_duration period, blinking;
    tac_time fails_at;
    bool is_twinned, is_drawn;
    const Amp *amp;
} Rig;

TAC_BENCH(Rig) {
    Amp *amp = tac_add(sim, Amp, "amp", .power = self->power, .gain = self->gain,
                       .bias = self->bias, .limit = self->limit, .blinking = self->blinking);
    if (self->is_drawn)
        amp->power = tac_uniform(sim, 1, 2);
    if (self->is_twinned)
        tac_schedule(&tac_add(sim, Amp, "twin")->fail, tac_at(TAC_SECONDS(9)));
    tac_connect(&amp->out, &amp->in);
    tac_schedule(&amp->tick, tac_every(self->period));
    tac_schedule(&amp->wake, tac_at(TAC_SECONDS(2)));
    tac_schedule(&amp->fail, tac_at(self->fails_at));
    tac_add_fault(sim, "duplicate amp.out from=7s until=8s");
    self->amp = amp;
    if (self->has_pump)
        tac_add(sim, Pump, "pump", .mass = self->mass, .volts = self->volts, .load = self->load,
                .stroke = self->stroke);
    if (self->is_watched) {
        TAC_FIFO(double) values;
        tac_watch(&amp->out, &values);
        tac_notify(&values, print_value, stdout);
        tac_trace_start(sim, "own.csv", NULL);
    }
    if (!self->rpm)
        return;
    Fan *fan = tac_add(sim, Fan, "fan", .rpm = self->rpm, .spins = self->spins);
    if (self->is_bridged)
        tac_bridge_open(tac_bridge_add(&fan->in, &fan->out, tac_pipes(0, 1)));
}

TAC_SUMMARY(Rig) {
    printf("power=%g sum=%g\n", self->power,
           self->amp->level.mean * (double)self->amp->level.count);
}

TAC_PROGRAM(Rig, TAC_PARAMETERS(
                     (power, 1, "Is fixed"), (gain, 1, "Is in the state"),
                     (bias, 0, "Reaches the state in init"), (limit, 9, "Is sent only once"),
                     ((period, tac_duration), TAC_SECONDS(1), "Of an event"),
                     ((blinking, tac_duration), TAC_MS(300), "Of a later event"),
                     ((fails_at, tac_time), TAC_SECONDS(1), "The time of an event"),
                     (is_twinned, false, "Adds a model"), (rpm, 0, "Adds a fan"),
                     (spins, false, "Works a later period out of rpm"),
                     (is_bridged, false, "The fan has a console"), (has_pump, false, "Adds a pump"),
                     (mass, 1, "Is cached at the first tick"), (volts, 1, "Is read at power-on"),
                     (load, 1, "Is read at every tick"), (stroke, 1, "Is given to a task"),
                     (is_drawn, false, "Building draws the power"),
                     (is_watched, false, "The bench prints values, and opens a trace")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Rig, .about = "An amplifier.", .until = TAC_SECONDS(10),
                    .config.seed = 7);
}
