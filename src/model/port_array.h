/* Arrays of ports that are sized at run time, and the mistakes in indexing them. */
#ifndef TACTUS_MODEL_PORT_ARRAY_H
#define TACTUS_MODEL_PORT_ARRAY_H

#include "model/bench.h"

/* What a member points to until it has its ports. NULL when there is no memory. */
tac__port *tac__placeholder_new(const tac__class *class_, const tac__port_info *member);
void tac__placeholders_free(tac__bench *bench);

/* Whether an address is in an array that is not made yet, or past the end of one that is. */
bool tac__is_in_port_array(const tac__bench *bench, const void *address);

/* If so, reports that and returns true. */
bool tac__report_bad_index(const tac__bench *bench, const tac__port *port);

/* Reports any member that the build hook pointed at ports of its own making. */
void tac__check_port_arrays(tac__model *model);

#endif
