/* Reading the text of a fault, as far as that can be done without a simulation. */
#ifndef TACTUS_FAULT_FAULT_TEXT_H
#define TACTUS_FAULT_FAULT_TEXT_H

#include <tactus/time.h>

enum { TAC__MOST_ASSIGNMENTS = 16, TAC__MOST_FLIPS = 64 };

/* Recordings hash these numbers, so they never change. */
typedef enum tac__fault_kind {
    TAC__DROP,
    TAC__DUPLICATE,
    TAC__DELAY,
    TAC__FREEZE,
    TAC__OVERRIDE,
    TAC__FLIP,
} tac__fault_kind;

typedef struct tac__fault_rule {
    tac__fault_kind kind;
    double probability;
    tac_time first, last; /* both included */
    tac_time delay, jitter;
    uint64_t bits, bytes; /* a flip changes so many bits, within so many first bytes */
} tac__fault_rule;

typedef struct tac__assignment {
    const char *name, *value;
} tac__assignment;

typedef struct tac__assignments {
    tac__assignment items[TAC__MOST_ASSIGNMENTS];
    size_t count;
} tac__assignments;

typedef struct tac__fault_text {
    tac__fault_rule rule;
    const char *port, *receiver; /* the second is NULL unless there was an arrow */
    tac__assignments overrides, conditions;
    const char *member; /* of a flip, or NULL */
} tac__fault_text;

/* Cuts `text` into the pieces that `fault` points to. */
tac_status tac__fault_parse(char *text, tac__fault_text *fault, tac_error *error);

#endif
