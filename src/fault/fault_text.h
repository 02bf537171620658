/* Reading the text of a fault, as far as that can be done without a simulation. */
#ifndef TACTUS_FAULT_FAULT_TEXT_H
#define TACTUS_FAULT_FAULT_TEXT_H

#include <tactus/time.h>

enum { TAC__MOST_OVERRIDES = 16 };

/* Recordings hash these numbers, so they never change. */
typedef enum tac__fault_kind {
    TAC__DROP,
    TAC__DUPLICATE,
    TAC__DELAY,
    TAC__FREEZE,
    TAC__OVERRIDE,
} tac__fault_kind;

typedef struct tac__fault_rule {
    tac__fault_kind kind;
    double probability;
    tac_time first, last; /* both included */
    tac_time delay, jitter;
} tac__fault_rule;

typedef struct tac__assignment {
    const char *name, *value;
} tac__assignment;

typedef struct tac__fault_text {
    tac__fault_rule rule;
    const char *port, *receiver; /* the second is NULL unless there was an arrow */
    tac__assignment overrides[TAC__MOST_OVERRIDES];
    size_t override_count;
} tac__fault_text;

/* Cuts `text` into the pieces that `fault` points to. */
tac_status tac__fault_parse(char *text, tac__fault_text *fault, tac_error *error);

#endif
