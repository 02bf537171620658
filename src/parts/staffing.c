/* How many servers there are: as they are built, through shifts and failures, and once restored. */
#include "inspect/settled.h"
#include "parts/servers.h"
#include "parts/timetable.h"

enum { MOST_MACHINES = 1000000 };

TAC_STRUCT(tac__roster, shift, given, riders, blocked, broken);

/* What decides which events go on by themselves, and so cannot change in a restore. */
typedef struct {
    tac_duration shift;
    uint64_t machines;
} rhythm;
TAC_STRUCT(rhythm, (shift, tac_duration), machines);

static rhythm rhythm_of(const Servers *self) {
    return (rhythm){self->shifts.period, machine_count(self)};
}

static void check_machines(const Servers *self, double wanted) {
    if (can_fail(self) && wanted > (double)self->count)
        tac_fail(self, "it cannot have %.0f servers, since its count of machines that fail is %.0f",
                 wanted, (double)self->count);
}

void tac__servers_build(void *servers, size_t job_offset, bool has_patience_of) {
    Servers *self = servers;
    tac__station_build(servers, job_offset, has_patience_of);
    self->tac__duty.given = TAC_UNLIMITED;
    tac__timetable_adopt(self, &self->shifts, "shifts");
    for (size_t i = 0; i < self->shifts.count; i++) {
        if (self->shifts.values[i] != floor(self->shifts.values[i]))
            tac_fail(self, "a shift cannot have %g servers", self->shifts.values[i]);
        check_machines(self, self->shifts.values[i]);
    }
    TAC__SETTLE(self, uptime);
    if (can_fail(self) == is_always(&self->repair, 0))
        tac_fail(self, "it needs both of uptime and repair, or neither");
    if (machine_count(self) > MOST_MACHINES)
        tac_fail(self, "at most %d servers can fail", MOST_MACHINES);
    if (contradiction_in(self))
        tac_fail(self, "%s", contradiction_in(self));
    tac__check_durations(self, "service", &self->service);
    tac__check_durations(self, "uptime", &self->uptime);
    tac__check_durations(self, "repair", &self->repair);
}

static void await_failure(Servers *self) {
    tac_schedule(&self->break_down, tac_after(tac__draw_duration(self, &self->uptime)));
}

void tac__servers_start(void *servers) {
    Servers *self = servers;
    if (self->discipline == TAC_PREEMPTIVE && is_fed_on_request(self))
        tac_fail(self, CANNOT_PREEMPT);
    if (largest_batch(self) > 1 && is_fed_on_request(self))
        tac_fail(self,
                 "batches cannot form in a separate queue: send jobs straight to the servers");
    if (tac_input_count(&self->offer) > 1)
        tac_fail(self, "it can be blocked by only one next station");
    if (self->shifts.count)
        tac_schedule(&self->shift, tac_every(self->shifts.period));
    self->tac__setup.machines = machine_count(self);
    for (uint64_t i = 0; i < machine_count(self); i++)
        await_failure(self);
    tac__servers_reassign(self);
}

void tac__servers_set_count(void *servers, uint64_t count) {
    Servers *self = servers;
    check_machines(self, (double)count);
    self->tac__duty.given = count - (count == TAC_UNLIMITED);
    tac__servers_reassign(self);
}

void tac__servers_change_shift(void *servers) {
    Servers *self = servers;
    self->tac__duty.shift++;
    self->tac__duty.given = TAC_UNLIMITED;
    tac__servers_reassign(self);
}

void tac__servers_break(void *servers) {
    Servers *self = servers;
    tac_level_set(self, &self->broken, (double)++self->tac__duty.broken);
    tac_schedule(&self->mend, tac_after(tac__draw_duration(self, &self->repair)));
    uint64_t taken = self->in_service + self->tac__duty.blocked + self->tac__duty.broken;
    if (taken > self->count && tac__servers_weakest(self))
        tac__servers_interrupt(self);
    tac__servers_reassign(self);
}

void tac__servers_mend(void *servers) {
    Servers *self = servers;
    tac_level_set(self, &self->broken, (double)--self->tac__duty.broken);
    await_failure(self);
    tac__servers_reassign(self);
}

void tac__servers_save(const void *servers, tac_archive *archive) {
    const Servers *self = servers;
    const rhythm saved = rhythm_of(self);
    tac__station_save(servers, archive);
    tac_save_value(archive, "rhythm", rhythm, &saved);
    tac_save_value(archive, "roster", tac__roster, &self->tac__duty);
    if (can_block(self))
        tac_save_value(archive, "blocked", tac_level, &self->blocked);
    if (can_fail(self))
        tac_save_value(archive, "broken", tac_level, &self->broken);
}

void tac__servers_load(void *servers, const void *built, tac_archive *archive,
                       const tac_type *place) {
    Servers *self = servers;
    const Servers *as_built = built;
    self->count = as_built->count;
    self->shifts = as_built->shifts;
    self->service = as_built->service;
    self->uptime = as_built->uptime;
    self->repair = as_built->repair;
    self->batch_min = as_built->batch_min;
    self->batch_max = as_built->batch_max;
    self->tac__duty = (tac__roster){.given = TAC_UNLIMITED};
    tac__station_load(servers, built, archive, place);
    tac__station_load_list(servers, archive, "running", place, tac__servers_join_running);
    rhythm saved = {0, 0};
    LOAD_IF_SAVED(archive, "rhythm", rhythm, &saved);
    LOAD_IF_SAVED(archive, "roster", tac__roster, &self->tac__duty);
    LOAD_IF_SAVED(archive, "blocked", tac_level, &self->blocked);
    LOAD_IF_SAVED(archive, "broken", tac_level, &self->broken);
    self->tac__setup.machines = saved.machines;
    if (saved.shift != self->shifts.period || saved.machines != machine_count(self))
        tac_refuse(archive, "the length of its shifts, or how many servers can fail, has changed");
}
