/* Values for members of models, given by path before there is a bench. They are kept in a buffer:
 * each is a path and then a value, both ending with a zero. */
#ifndef TACTUS_INSPECT_ASSIGNMENTS_H
#define TACTUS_INSPECT_ASSIGNMENTS_H

#include "base/buffer.h"

#include <tactus/member.h>

struct tac__bench;

/* A number above 0, which rises whenever a member is set by path. NULL on no memory. */
const uint64_t *tac__assignment_count(struct tac__bench *bench);

void tac__assignments_add(tac__buffer *assignments, const char *path, size_t length,
                          const char *value);

/* Sorts them by path, and keeps only the last of each. A failure is left in the buffer. */
void tac__assignments_sort(tac__buffer *assignments);

/* Adds them as text, such as "pid.kp=3 tank.litres=0". */
void tac__assignments_describe(const tac__buffer *assignments, tac__buffer *out);

/* The path of one that is not among `former`, and whose member has another value; or NULL. Both
 * lists are sorted. */
const char *tac__assignment_overruled(const tac_sim *sim, const tac__buffer *assignments,
                                      const tac__buffer *former);

/* Calls `build`, and sets each member: before its model's build hook, which may work things out
 * from it, and again at the end, in case the bench has set it too. A mistake is reported. Like
 * a build hook, `build` cannot step: traces and checks would miss whatever it ran. */
void tac__build_with(tac_sim *sim, tac__buffer *assignments, void build(tac_sim *sim, void *self),
                     void *self);

/* During that, for a model that sets its own members before it is added: takes over one assignment
 * within its path. False if none is left. */
bool tac__assignment_take(struct tac__bench *bench, const char *model_path, const char **member,
                          const char **value);

#endif
