#include "parts/line.h"

#include "base/memory.h"
#include "model/hooks.h"
#include "type/exported.h"
#include "type/type.h"

#include <stdlib.h>

TAC__EXPORT_STRUCT(tac__line_place, order, priority, (entered, tac_time), (ends, tac_time),
                   (left, tac_duration), key);

static void move(tac__line *line, size_t to, size_t from) {
    if (to != from)
        memcpy(tac__line_at(line, to), tac__line_at(line, from), line->type->size);
}

/* Each of these two moves a gap towards where `place` belongs, and returns where it stops. */

static size_t sift_up(tac__line *line, tac__precedence *precedes, const tac__line_place *place,
                      size_t gap) {
    while (gap > 0) {
        size_t parent = (gap - 1) / 2;
        if (!precedes(place, tac__line_at(line, parent)))
            break;
        move(line, gap, parent);
        gap = parent;
    }
    return gap;
}

static size_t sift_down(tac__line *line, tac__precedence *precedes, const tac__line_place *place,
                        size_t gap) {
    for (size_t child = 2 * gap + 1; child < line->count; child = 2 * gap + 1) {
        bool prefers_right = child + 1 < line->count &&
                             precedes(tac__line_at(line, child + 1), tac__line_at(line, child));
        child = prefers_right ? child + 1 : child;
        if (!precedes(tac__line_at(line, child), place))
            break;
        move(line, gap, child);
        gap = child;
    }
    return gap;
}

bool tac__line_add(tac__line *line, tac__precedence *precedes, tac__line_place place,
                   const void *job) {
    if (line->count == line->capacity &&
        !tac__grow(line->budget, &line->places, &line->capacity, line->count + 1, line->type->size))
        return false;
    const tac_field *field = &line->type->fields[1];
    tac__line_place *added = tac__line_at(line, sift_up(line, precedes, &place, line->count++));
    *added = place;
    memcpy((char *)added + field->offset, job, field->type->size);
    if (line->holds_bytes)
        tac__value_retain(line->type, added);
    return true;
}

void tac__line_remove(tac__line *line, tac__precedence *precedes, size_t index) {
    if (line->holds_bytes)
        tac__value_release(line->type, tac__line_at(line, index));
    const tac__line_place *last = tac__line_at(line, --line->count);
    if (index == line->count)
        return;
    size_t gap = sift_up(line, precedes, last, index);
    move(line, sift_down(line, precedes, last, gap), line->count);
}

void tac__line_save(const tac__line *line, tac_archive *archive, const char *name) {
    tac__archive_list(archive, name, line->type, line->places, line->count);
}

void tac__line_load(tac__line *line, tac__precedence *precedes, tac_archive *archive,
                    const char *name) {
    char *loaded = NULL;
    size_t count = 0;
    if (!tac__archive_item(archive, true, name, line->type, &loaded, &count) || !count)
        return;
    bool fits = true;
    for (size_t i = 0; i < count; i++) {
        tac__line_place *place = (tac__line_place *)(void *)(loaded + i * line->type->size);
        fits = fits && tac__line_add(line, precedes, *place, tac__job_at(line, place));
        tac__value_release(line->type, place);
    }
    free(loaded);
    if (!fits)
        archive->refuse(archive, TAC_ERR_MEMORY, "out of memory");
}

void tac__line_free(tac__line *line) {
    for (size_t i = 0; line->holds_bytes && i < line->count; i++)
        tac__value_release(line->type, tac__line_at(line, i));
    if (line->places)
        tac__block_free(line->budget, line->places, line->capacity * line->type->size);
}
