/* What the tests of real time share: a model that notes what reaches it, on a fake wall clock. */
#ifndef TESTS_REALTIME_RIG_H
#define TESTS_REALTIME_RIG_H

#include "check.h"

#include <tactus/tactus.h>
#include <uv.h>

enum { MOST_NOTES = 256 };

typedef struct {
    int value;
    tac_time time, wall;
} Note;

typedef struct {
    TAC_INPUT(int) in;
    TAC_INPUT(tac_time) dawdle; /* takes so long on the fake clock */
    TAC_INPUT(tac_bytes) blob;
    TAC_OUTPUT(int) out;
    tac_time init_takes;
    tac_time wall; /* the fake clock */
    size_t count;
    Note notes[MOST_NOTES];
} Probe;

TAC_DECLARE_MODEL(Probe);

typedef struct Rig {
    tac_sim *sim;
    Probe *probe;
    TAC_FIFO(int) echoes;
    tac_injector *injector; /* NULL until a test opens one */
    /* When the fake clock passes `alarm_at`, it stops there and calls `alarm`, once. */
    tac_time alarm_at;
    void (*alarm)(struct Rig *rig);
} Rig;

void rig_open(Rig *rig, const tac_config *config);
void rig_pace(Rig *rig, tac_pacing pacing);
void rig_close(Rig *rig);

/* Each runs the tests of one file, and returns how many failed. */
int test_pacing(void), test_injectors(void), test_loops(void), test_watchdog(void);

#endif
