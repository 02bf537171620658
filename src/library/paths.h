/* The ports that paths and served names stand for. */
#ifndef TACTUS_LIBRARY_PATHS_H
#define TACTUS_LIBRARY_PATHS_H

#include <tactus/library.h>

/* The port at a path, or else the one that is served under that name. Of several that are, one of
 * the `kinds` is preferred. */
tac_status tac__port_named(const tac_sim *sim, const char *path, unsigned kinds, tac__port **port,
                           tac_error *error);

/* Such as "input" or "replier". */
const char *tac__port_kind_name(unsigned kind);

#endif
