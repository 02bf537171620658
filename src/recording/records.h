/* The kinds of record in version 1 of a recording. Each is an array that starts with its name. */
#ifndef TACTUS_RECORDING_RECORDS_H
#define TACTUS_RECORDING_RECORDS_H

#include "model/scribe.h"

#include <stdio.h>
#include <tactus/recording.h>

/* The first kinds are those of `tac__deed_kind`. */
enum {
    TAC__RUN_RECORD = TAC__CANCELLED + 1,
    TAC__END_RECORD,
    TAC__BENCH_RECORD,
    TAC__MODEL_RECORD,
    TAC__RECORD_KINDS
};

typedef struct tac__record_shape {
    const char *name;
    size_t length; /* with the name */
} tac__record_shape;

static inline tac__record_shape tac__shape_of_record(unsigned kind) {
    static const tac__record_shape shapes[TAC__RECORD_KINDS] = {
        [TAC__SCHEDULED] = {"schedule", 7}, [TAC__SCHEDULED_KEYED] = {"keyed", 7},
        [TAC__ARMED] = {"arm", 7},          [TAC__QUERIED] = {"query", 3},
        [TAC__CANCELLED] = {"cancel", 3},   [TAC__RUN_RECORD] = {"run", 2},
        [TAC__END_RECORD] = {"end", 2},     [TAC__BENCH_RECORD] = {"bench", 5},
        [TAC__MODEL_RECORD] = {"model", 5},
    };
    return shapes[kind];
}

/* tac_replay() from an open file, which messages call `name`. */
tac_status tac__replay_file(tac_sim *sim, FILE *file, const char *name, tac_time deadline,
                            tac_replay_report *report);

#endif
