/* Members that only a build hook acts on, so that setting one later would not take effect. */
#ifndef TACTUS_INSPECT_SETTLED_H
#define TACTUS_INSPECT_SETTLED_H

#include "model/class.h"

/* For that hook. It holds for every model of the type. A failure is reported. */
#define TAC__SETTLE(self, member) \
    tac__settle(tac__model_of(self), &(self)->member, sizeof((self)->member))

void tac__settle(const tac__model *model, const void *member, size_t size);

/* Whether `place` is in such a member. */
bool tac__is_settled(const tac__model *model, const void *place);

#endif
