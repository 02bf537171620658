/* What the tool does with traces. A fault in one is left in its reader's error. */
#ifndef TACTUS_TOOL_COMMANDS_H
#define TACTUS_TOOL_COMMANDS_H

#include "tool/reader.h"

/* Prints where two traces part, and returns whether they agree. The readers share one error. */
bool tac__diff(FILE *out, tac__trace_reader *a, tac__trace_reader *b);

typedef struct tac__why_question {
    const char *pattern;
    const char *time; /* as typed, since the trace decides the resolution */
    uint64_t most_causes;
} tac__why_question;

/* Prints the chain of causes behind the last entry on a path by a time. False if there is none. */
bool tac__why(FILE *out, tac__trace_reader *trace, const tac__why_question *question);

#endif
