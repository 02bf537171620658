/* A program whose test procedures pass and fail in each way, and which can deadlock. */
#include <tactus/main.h>

typedef struct {
    tac_task count;
    TAC_TASKS(int) diner;
    TAC_OUTPUT(int) out;
    TAC_INPUT(void) explode;
    tac_resource forks[2];
    int step;
} Metronome;

TAC_TASK(Metronome, count) {
    for (int beat = 1; beat <= 3; beat++) {
        tac_sleep(self, TAC_SECONDS(1));
        tac_send(&self->out, beat * self->step);
    }
}

TAC_TASK(Metronome, diner, int first) {
    tac_acquire(&self->forks[first]);
    tac_sleep(self, TAC_SECONDS(1));
    tac_acquire(&self->forks[1 - first]);
}

TAC_INIT(Metronome) {
    tac_spawn(&self->diner, 0);
    tac_spawn(&self->diner, 1);
}

TAC_HANDLER(Metronome, explode) {
    tac_fail(self, "bang\nok 99");
}

TAC_MODEL(Metronome, TAC_PORTS(count, diner, out, explode, forks), TAC_FIXED(step));

typedef struct {
    int step;
    Metronome *metronome;
    TAC_FIFO(int) beats;
} Rig;

TAC_BENCH(Rig) {
    self->metronome = tac_add(sim, Metronome, "metronome", .step = self->step,
                              .forks[0].capacity = 1, .forks[1].capacity = 1);
    tac_watch(&self->metronome->out, &self->beats);
}

TAC_TEST(Rig, awaits) {
    int beat;
    TAC_EXPECT(tac_await(&self->beats, &beat, TAC_MS(500)) == TAC_TIMED_OUT);
    TAC_EXPECT_EQUAL(tac_now(sim), TAC_MS(500));
    TAC_EXPECT(tac_await(&self->beats, &beat, TAC_MS(500)) == TAC_OK);
    TAC_EXPECT(tac_await(&self->beats, &beat, TAC_HOURS(1)) == TAC_OK);
    TAC_EXPECT_EQUAL(tac_now(sim), TAC_SECONDS(2));
    TAC_EXPECT_EQUAL(beat, 2);
    tac_run_until(sim, TAC_SECONDS(4));
    TAC_EXPECT(tac_await(&self->beats, NULL, TAC_HOURS(1)) == TAC_OK);
    TAC_EXPECT_EQUAL(tac_now(sim), TAC_SECONDS(4));
    TAC_EXPECT(tac_await(&self->beats, &beat, TAC_FOREVER) == TAC_IDLE);
}

TAC_TEST(Rig, is_not_near) {
    int beat = 0;
    tac_await(&self->beats, &beat, TAC_FOREVER);
    TAC_EXPECT_NEAR(beat, 1.5, 0.25);
    puts("went on");
}

TAC_TEST(Rig, explodes) {
    tac_schedule(&self->metronome->explode, tac_at(TAC_MS(1)));
    TAC_EXPECT(tac_await(&self->beats, NULL, TAC_FOREVER) == TAC_OK);
}

TAC_PROGRAM(Rig, TAC_PARAMETERS((step, 1, "Between two beats")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Rig);
}
