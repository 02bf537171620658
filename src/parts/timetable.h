/* Values by period. */
#ifndef TACTUS_PARTS_TIMETABLE_H
#define TACTUS_PARTS_TIMETABLE_H

#include <tactus/queueing.h>

/* For a build hook: checks the model's parameter of this `name`, and copies its values. One that
 * is refused is left empty. */
void tac__timetable_adopt(const void *self, tac_timetable *timetable, const char *name);

/* The time until the next arrival of a Poisson process with so many arrivals a period. */
tac_duration tac__timetable_draw_gap(const void *self, const tac_timetable *rates);

#endif
