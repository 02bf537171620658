/* What all the traces of a simulation share. */
#ifndef TACTUS_TRACE_TRACER_H
#define TACTUS_TRACE_TRACER_H

#include "archive/archive.h"
#include "model/hooks.h"
#include "trace/file.h"
#include "trace/per_model.h"
#include "trace/state.h"

typedef struct tac__tracer {
    tac__observer observer;
    tac__trace_file *files;
    /* Model i of n numbers its entries i + 1, i + 1 + n and so on, which needs no other model. */
    tac__per_model next_ids;
    tac__state_watch state; /* of the members that any file has */
    bool missed_causes;     /* events were made while nobody noted by whom */

    tac__bench *bench;
    tac__reader reader;
    tac__checkpoint_hook hook;
    tac__attachment attachment;
    tac__trace_marks finished;       /* where the traces that were finished last had ended */
    tac__state_watch finished_state; /* and what they had last seen */
    tac_time finished_at;
    tac__trace_marks restored;  /* those that the latest checkpoint had */
    tac__trace_marks incoming;  /* of a checkpoint that may yet be refused */
    tac__state_places unlisted; /* likewise */
    tac_time restored_at;       /* or -1 */
} tac__tracer;

/* The observer's calls, which number each entry and make a record of it for the files that want
 * it. The last is needed only while state is watched. */
tac__observation tac__tracer_note_delivery, tac__tracer_note_sending, tac__tracer_note_changes;

tac__receiver *tac__tracer_shortcut(tac__observer *observer, const tac__port_info *info);

/* Reports a trace that a restore has refused, which would otherwise fail the next step. */
tac_status tac__trace_check_resumed(tac_sim *sim);

/* Completes and closes the traces of a process that is about to die. */
void tac__trace_salvage(tac_sim *sim);

#endif
