#include "inspect/settled.h"
#include "output/uses.h"
#include "parts/exported.h"

#include <stdlib.h>
#include <tactus/candump.h>

static void await_next(tac_can_player *self) {
    if (self->played >= self->count)
        return;
    tac_duration gap = self->played
                           ? self->entries[self->played].time - self->entries[self->played - 1].time
                           : self->start;
    tac_schedule(&self->due, tac_after(gap));
}

TAC_BUILD(tac_can_player) {
    TAC__SETTLE(self, file);
    TAC__SETTLE(self, channel);
    tac_error error;
    if (!memchr(self->file, 0, sizeof self->file) ||
        !memchr(self->channel, 0, sizeof self->channel))
        tac_fail(self, "its file or channel is too long");
    else if (!*self->file)
        tac_fail(self, "a player needs a file");
    else if (!tac__input_file_use(tac__model_of(self), self->file) &&
             tac_candump_read(self->file, self->channel, &self->entries, &self->count, &error))
        tac_fail(self, "%s", error.message);
}

TAC_INIT(tac_can_player) {
    await_next(self);
}

TAC_HANDLER(tac_can_player, due) {
    if (self->played < self->count) /* a restore may have brought a shorter log */
        tac_send(&self->out, self->entries[self->played++].frame);
    await_next(self);
}

TAC_DROP(tac_can_player) {
    free(self->entries);
}

TAC_MODEL(tac_can_player, TAC_PORTS(out, due), TAC_STATE(played), TAC_FIXED(entries, count),
          TAC_PARAMETERS((file, "", "The path of a candump log"),
                         (channel, "", "The interface to play, if the log has several"),
                         ((start, tac_time), 0, "When the first frame is sent")));
