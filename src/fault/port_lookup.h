/* Finding the port that a fault names. */
#ifndef TACTUS_FAULT_PORT_LOOKUP_H
#define TACTUS_FAULT_PORT_LOOKUP_H

#include <tactus/inspect.h>

/* An exposed port gives the submodel's. If there is none, the error says what there is instead. */
tac_status tac__port_lookup(const tac_sim *sim, const char *path, const tac__port **port,
                            tac_error *error);

#endif
