/* Jobs from a CSV file. */
#ifndef TACTUS_PARTS_ARRIVALS_H
#define TACTUS_PARTS_ARRIVALS_H

#include "parts/views.h"

/* For the source's build hook: makes its rows, each a whole job that is due when it is `created`.
 */
void tac__arrivals_read(Source *self, const tac_type *job, const void *payload);

#endif
