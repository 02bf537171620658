#include "tool/commands.h"

#include <inttypes.h>

typedef struct {
    tac__trace_reader *reader;
    bool has_entry;
} side;

static void advance(side *one) {
    one->has_entry = tac__trace_reader_next(one->reader);
}

static bool is_at_sending(const side *one) {
    return one->has_entry && !tac__is_delivery(one->reader->entry.kind);
}

/* Stops at the first entries that differ, or at an end. Returns how many came before. */
static uint64_t pass_agreeing(side sides[2], bool skips_sendings) {
    for (uint64_t count = 0;; count++) {
        for (int i = 0; i < 2; i++)
            while (skips_sendings && is_at_sending(&sides[i]))
                advance(&sides[i]);
        if (!sides[0].has_entry || !sides[1].has_entry ||
            !tac__entries_agree(&sides[0].reader->entry, &sides[1].reader->entry))
            return count;
        advance(&sides[0]);
        advance(&sides[1]);
    }
}

static void print_sides(FILE *out, const side sides[2]) {
    for (int i = 0; i < 2; i++) {
        const tac__trace_reader *reader = sides[i].reader;
        if (sides[i].has_entry)
            tac__entry_print(out, &reader->entry);
        else
            fprintf(out, "%s: the trace has ended\n", reader->table.lines.name);
    }
}

/* A value that is sent shows a difference sooner than its delivery, which may come much later. */
static void print_next_delivery(FILE *out, side sides[2]) {
    pass_agreeing(sides, true);
    if (sides[0].reader->table.lines.error->status)
        return;
    if (!sides[0].has_entry && !sides[1].has_entry) {
        fputs("No delivery differs.\n", out);
        return;
    }
    fputs("The first delivery that differs:\n", out);
    print_sides(out, sides);
}

bool tac__diff(FILE *out, tac__trace_reader *a, tac__trace_reader *b) {
    side sides[] = {{a, tac__trace_reader_next(a)}, {b, tac__trace_reader_next(b)}};
    if (sides[0].has_entry && sides[1].has_entry && a->digits != b->digits)
        return tac__lines_fail(&b->table.lines,
                               "its resolution is the %s, and that of %s is the %s",
                               tac__time_unit_of(b->digits)->name, a->table.lines.name,
                               tac__time_unit_of(a->digits)->name);
    uint64_t count = pass_agreeing(sides, false);
    const char *entries = count == 1 ? "entry" : "entries";
    if (a->table.lines.error->status)
        return false;
    if (!sides[0].has_entry && !sides[1].has_entry) {
        fprintf(out, "The traces agree, in %" PRIu64 " %s.\n", count, entries);
        return true;
    }
    fprintf(out, "The traces part after %" PRIu64 " %s:\n", count, entries);
    print_sides(out, sides);
    if (is_at_sending(&sides[0]) || is_at_sending(&sides[1]))
        print_next_delivery(out, sides);
    return false;
}
