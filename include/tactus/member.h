/** @file
 * Values from text, as `--set` reads them.
 */
#ifndef TACTUS_MEMBER_H
#define TACTUS_MEMBER_H

#include <tactus/sim.h>

TAC__BEGIN_API

/** Reads a number, `bool`, enum, time, string, optional or ::tac_distribution of that `type` into
 * `value`, which a failure leaves as it was. NaN is refused. `error` may be NULL. Any thread.
 */
tac_status tac_parse_value(const tac_type *type, const char *text, void *value, tac_error *error);

/** Sets the described member at a path such as `"pid.kp"` or `"bank.tills[2].service"`, just as
 * assigning to it would, so its model's build hook does not see it. Bytes cannot be set so, nor
 * what a ready-made model reads only in that hook, nor after the start a resource, store or
 * container. For the host, while building or between steps.
 */
tac_status tac_set_member(tac_sim *sim, const char *path, const char *text);

TAC__END_API

#endif
