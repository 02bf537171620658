#include "rig.h"

TAC_INIT(Probe) {
    self->wall += self->init_takes;
}

TAC_HANDLER(Probe, in, int value) {
    self->notes[self->count++ % MOST_NOTES] = (Note){value, tac_now(self), self->wall};
    tac_send(&self->out, value);
}

TAC_HANDLER(Probe, dawdle, tac_time duration) {
    self->wall += duration;
}

TAC_HANDLER(Probe, blob, tac_bytes bytes) {
    tac_send(&self->out, (int)bytes.size);
}

TAC_MODEL(Probe, TAC_PORTS(in, dawdle, blob, out));

void rig_open(Rig *rig, const tac_config *config) {
    *rig = (Rig){.sim = tac_sim_new(config)};
    rig->probe = tac_add(rig->sim, Probe, "probe");
    tac_watch(&rig->probe->out, &rig->echoes);
}

static tac_time read_fake_clock(void *rig) {
    return ((Rig *)rig)->probe->wall;
}

static void sleep_on_fake_clock(void *context, tac_time until) {
    Rig *rig = context;
    void (*alarm)(Rig *) = rig->alarm && rig->alarm_at < until ? rig->alarm : NULL;
    rig->probe->wall = alarm ? rig->alarm_at : until;
    if (alarm) {
        rig->alarm = NULL;
        alarm(rig);
    }
}

void rig_pace(Rig *rig, tac_pacing pacing) {
    pacing.clock = (tac_clock){read_fake_clock, sleep_on_fake_clock, rig};
    assert_int_equal(tac_set_pacing(rig->sim, &pacing), TAC_OK);
}

void rig_close(Rig *rig) {
    tac_injector_close(rig->injector);
    tac_sim_free(rig->sim);
}

int main(void) {
    return test_pacing() + test_injectors() + test_loops() + test_watchdog() != 0;
}
