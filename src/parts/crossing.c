/* Finding where a crossing function falls to zero within one step. */
#include "parts/integrator.h"

#include <math.h>

typedef struct {
    tac_time time;
    double distance;
} probe;

typedef struct {
    const tac__plant *plant;
    const tac__crossing *crossing;
    probe latest;
    tac_time found;
} search;

double tac__crossing_distance(const tac__plant *plant, const tac__crossing *crossing,
                              const double *state) {
    double distance = crossing->distance(plant->self, state);
    if (isnan(distance))
        tac_fail(plant->self, "the crossing function of %s is NaN", crossing->name);
    return distance;
}

static probe probe_at(const search *self, tac_time time) {
    double state[TAC_CONTINUOUS_MAX];
    tac__integrator_state_at(self->plant, time, state);
    return (probe){time, self->crossing->distance(self->plant->self, state)};
}

/* Moves on to a later probe, and if the function has fallen on the way, bisects. A NaN counts as
 * fallen, since the path may have been changed before it gets there. */
static bool falls_by(search *self, probe next) {
    probe above = self->latest;
    if (next.time <= above.time)
        return false;
    self->latest = next;
    if (!(above.distance > 0) || next.distance > 0)
        return false;
    while (next.time - above.time > 1) {
        probe middle = probe_at(self, above.time + (next.time - above.time) / 2);
        *(middle.distance > 0 ? &above : &next) = middle;
    }
    self->found = next.time;
    return true;
}

/* A change, such as a bounce, may lift the function above zero for a tiny part of the step. */
static bool falls_at_once(search *self, tac_time before) {
    const tac_time from = self->latest.time;
    for (tac_duration after = 1; after < (before - from) / 4 && !(self->latest.distance > 0);
         after *= 4)
        if (falls_by(self, probe_at(self, from + after)))
            return true;
    return false;
}

/* The function may cross and come back between probes. So it is also probed where the parabola
 * through three of them turns. */
static bool falls_within(search *self, probe first, tac_time until) {
    probe middle = probe_at(self, first.time + (until - first.time) / 2);
    probe last = probe_at(self, until);
    double turn = (first.distance - last.distance) /
                  (2 * (first.distance - 2 * middle.distance + last.distance));
    if (!(fabs(turn) < 1))
        return falls_by(self, middle) || falls_by(self, last);
    probe vertex =
        probe_at(self, middle.time + (tac_time)(turn * (double)(middle.time - first.time)));
    return falls_by(self, turn < 0 ? vertex : middle) ||
           falls_by(self, turn < 0 ? middle : vertex) || falls_by(self, last);
}

tac_time tac__crossing_find(const tac__plant *plant, const tac__crossing *crossing, tac_time from,
                            bool follows_change) {
    search self = {plant, crossing, .found = TAC_TIME_NEVER};
    const tac_time end = plant->course->end;
    const tac_time half = from + (end - from) / 2;
    const probe first = self.latest = probe_at(&self, from);
    if (!(follows_change && falls_at_once(&self, half)) && !falls_within(&self, first, half))
        falls_within(&self, self.latest, end);
    return self.found;
}
