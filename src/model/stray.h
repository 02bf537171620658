/* Pointers that lead to no simulation: a port that is all zeros, and a `self` that is no model.
 *
 * To name the mistake, such a pointer is looked for in the benches that its thread is using. That
 * takes a list of all benches, which nothing else reads.
 */
#ifndef TACTUS_MODEL_STRAY_H
#define TACTUS_MODEL_STRAY_H

#include "model/bench.h"

/* Lists the bench until it is dropped, as the calling thread's. False on no memory. */
bool tac__strays_watch(tac__bench *bench);

/* At the end of building: makes the bench the calling thread's, and reports any model that the
 * host has assigned a whole struct to. */
void tac__strays_check(tac__bench *bench);

/* Whether a whole struct has been assigned to the model, and what to say with its path and type. */
bool tac__is_overwritten(const tac__model *model);
#define TAC__OVERWRITTEN                                                                          \
    "the ports of %s were overwritten, as by *self = (%s){...}: assign to its other members one " \
    "by one"

/* Reports it, if so. */
void tac__check_intact(tac__model *model);

/* Reports a port with no model, and returns true, if it was lost in that way or is in an array
 * that does not have it. */
bool tac__report_lost_port(tac__bench *bench, const tac__port *port);

#endif
