/* The textbook simulator: one queue ordered by (time, pass, phase, round, lane, seq). It pops an
 * event, calls the handler, and repeats. Of the library it uses only statuses, and time as text. */
#ifndef TESTS_RANDOM_TEXTBOOK_H
#define TESTS_RANDOM_TEXTBOOK_H

#include "random/story.h"

/* Runs the whole plan. The caller frees the story. */
Story textbook_run(const Plan *plan);

#endif
