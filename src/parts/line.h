/* A line of jobs of any one type: a binary heap of places, each followed by its job. */
#ifndef TACTUS_PARTS_LINE_H
#define TACTUS_PARTS_LINE_H

#include <tactus/queueing.h>

/* Whether `a` leaves before `b`. */
typedef bool tac__precedence(const tac__line_place *a, const tac__line_place *b);

/* Index 0 is the next to leave. */
static inline tac__line_place *tac__line_at(const tac__line *line, size_t index) {
    return (tac__line_place *)(void *)(line->places + index * line->type->size);
}

static inline const void *tac__job_at(const tac__line *line, const tac__line_place *place) {
    return (const char *)place + line->type->fields[1].offset;
}

/* Adds a copy of a job that is not in this line. False on no memory. */
bool tac__line_add(tac__line *line, tac__precedence *precedes, tac__line_place place,
                   const void *job);

void tac__line_remove(tac__line *line, tac__precedence *precedes, size_t index);

void tac__line_save(const tac__line *line, tac_archive *archive, const char *name);

/* Adds the jobs of a saved line, whatever its precedence was. */
void tac__line_load(tac__line *line, tac__precedence *precedes, tac_archive *archive,
                    const char *name);

void tac__line_free(tac__line *line);

#endif
