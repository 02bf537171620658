/* A run that is saved and restored has several legs, and they may all name one trace. A checkpoint
 * marks where each trace ended, so that the next leg can know its file and carry it on. */
#ifndef TACTUS_TRACE_LEGS_H
#define TACTUS_TRACE_LEGS_H

#include "trace/writer.h"

typedef struct tac__trace_mark {
    uint64_t size;      /* of the file, before whatever completes it */
    uint64_t tail_hash; /* of the writer's `tail` */
    int64_t reached;    /* as in tac__trace_text */
} tac__trace_mark;

typedef TAC__VECTOR(tac__trace_mark) tac__trace_marks;

/* Of a writer that has settled. */
tac__trace_mark tac__trace_mark_of(const tac__trace_writer *writer);

/* For a writer that has only its header, in a run that was restored at `time`. Has it go on from a
 * mark that its file bears out. False if none does, and yet the file has entries from before that
 * time, which must not be lost. */
bool tac__trace_carry_on(tac__trace_writer *writer, const tac__trace_marks *marks, tac_time time);

#endif
