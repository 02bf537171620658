#include "trace/legs.h"

#include "os/libc.h"

#include <stdio.h>
#include <xxhash.h>

tac__trace_mark tac__trace_mark_of(const tac__trace_writer *writer) {
    return (tac__trace_mark){writer->size, XXH3_64bits(writer->tail, sizeof writer->tail),
                             writer->text.reached};
}

static bool starts_with(FILE *file, const tac__buffer *header) {
    for (size_t i = 0; i < header->size; i++)
        if (getc(file) != (unsigned char)header->data[i])
            return false;
    return true;
}

static bool bears_out(FILE *file, tac__trace_mark mark, char tail[TAC__TAIL_SIZE]) {
    size_t size = TAC__MIN(mark.size, TAC__TAIL_SIZE);
    memset(tail, 0, TAC__TAIL_SIZE);
    return size && tac__fseek(file, mark.size - size) == 0 &&
           fread(tail + TAC__TAIL_SIZE - size, 1, size, file) == size &&
           XXH3_64bits(tail, TAC__TAIL_SIZE) == mark.tail_hash;
}

/* Of two marks that fit, one is of a trace that its filter ended sooner. */
static const tac__trace_mark *find_mark(FILE *file, const tac__trace_marks *marks) {
    const tac__trace_mark *found = NULL;
    char tail[TAC__TAIL_SIZE];
    for (size_t i = 0; i < marks->count; i++)
        if ((!found || marks->items[i].size > found->size) &&
            bears_out(file, marks->items[i], tail))
            found = &marks->items[i];
    return found;
}

/* The first number after `marker`, or TAC_TIME_MAX. No marker has its own start within it. */
static tac_time first_time(FILE *file, const char *marker) {
    size_t matched = 0;
    for (int byte = getc(file); byte != EOF; byte = getc(file)) {
        if (!marker[matched] && tac__is_digit((char)byte)) {
            tac_time time = 0;
            for (; tac__is_digit((char)byte) && time < TAC_TIME_MAX / 10; byte = getc(file))
                time = 10 * time + (byte - '0');
            return time;
        }
        if (!marker[matched] || byte != marker[matched])
            matched = 0;
        if (byte == marker[matched])
            matched++;
    }
    return TAC_TIME_MAX;
}

bool tac__trace_carry_on(tac__trace_writer *writer, const tac__trace_marks *marks, tac_time time) {
    tac__output_file *output = &writer->output;
    FILE *file = output->locked.is_regular ? tac__fopen(output->path, false) : NULL;
    if (!file)
        return true;
    const tac__trace_mark *mark =
        starts_with(file, &writer->text.out) ? find_mark(file, marks) : NULL;
    bool is_carried_on = mark && bears_out(file, *mark, writer->tail);
    if (is_carried_on) {
        output->kept = writer->size = mark->size;
        writer->text.reached = mark->reached;
        writer->text.out.size = 0;
    }
    rewind(file);
    bool loses_nothing = is_carried_on || first_time(file, writer->format->before_time) >= time;
    fclose(file);
    return loses_nothing;
}
