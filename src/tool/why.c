/* A cause comes before its effect. So one pass finds the effect and marks the start of each page of
 * entries, and then the pages are read from the last to the first, each at most once. */
#include "tool/commands.h"

#include "base/error.h"
#include "base/memory.h"
#include "codec/time_parse.h"
#include "trace/pattern.h"

#include <inttypes.h>

enum { PAGE_ENTRIES = 1024 };

typedef struct {
    uint64_t id;
    tac__line_start start;
} listing;

typedef struct {
    tac__trace_reader *trace;
    TAC__VECTOR(tac__line_start) pages;
    uint64_t unsearched; /* how many entries come before the one that was found last */
    size_t listed_page;
    listing listings[PAGE_ENTRIES];
} search;

typedef struct {
    tac__line_start start;
    tac_time time;
    uint64_t count; /* of the matching entries at that time */
} effect;

static effect find_effect(search *self, const tac__why_question *question, tac_time *asked) {
    effect found = {0};
    const tac__read_entry *entry = &self->trace->entry;
    bool has_entry = tac__trace_reader_next(self->trace);
    tac_error *error = self->trace->table.lines.error;
    if (!error->status && tac__time_parse_in(question->time, self->trace->digits, asked, error))
        tac__error_within(error, "TIME");
    for (uint64_t i = 0; has_entry && !error->status && entry->time <= *asked;
         i++, has_entry = tac__trace_reader_next(self->trace)) {
        if (i % PAGE_ENTRIES == 0 && !tac__vector_push(NULL, &self->pages, entry->start))
            tac__lines_fail(&self->trace->table.lines, "out of memory");
        if (!tac__pattern_covers(question->pattern, entry->path))
            continue;
        found =
            (effect){entry->start, entry->time, entry->time == found.time ? found.count + 1 : 1};
        self->unsearched = i;
    }
    return found;
}

/* Lists a page as far as the entry with this index. */
static bool list_page_to(search *self, uint64_t last) {
    tac__trace_reader *trace = self->trace;
    size_t page = last / PAGE_ENTRIES;
    if (page == self->listed_page)
        return true;
    self->listed_page = page;
    for (size_t i = 0; i <= last % PAGE_ENTRIES; i++) {
        bool is_read = i == 0 ? tac__trace_reader_seek(trace, self->pages.items[page])
                              : tac__trace_reader_next(trace);
        if (!is_read)
            return false;
        self->listings[i] = (listing){trace->entry.id, trace->entry.start};
    }
    return true;
}

static bool go_back_to(search *self, uint64_t id) {
    while (self->unsearched > 0) {
        self->unsearched--;
        if (!list_page_to(self, self->unsearched))
            return false;
        const listing *listed = &self->listings[self->unsearched % PAGE_ENTRIES];
        if (listed->id == id)
            return tac__trace_reader_seek(self->trace, listed->start);
    }
    return false;
}

static const char *origin_of(const tac__read_entry *entry) {
    if (entry->kind == TAC__INIT)
        return "That is where the run began.";
    if (entry->is_cause_unknown)
        return "The chain is cut here: the trace began in mid-run, as after a restore, so that "
               "came from before it began or from the host.";
    return "That came from the host.";
}

/* Returns how the chain ends. */
static const char *print_chain(FILE *out, search *self, uint64_t most_causes) {
    const tac__read_entry *entry = &self->trace->entry;
    for (uint64_t causes = 0;; causes++) {
        tac__entry_print(out, entry);
        if (!entry->cause)
            return origin_of(entry);
        if (causes == most_causes)
            return "The chain goes on: --causes N shows more of it.";
        if (!go_back_to(self, entry->cause))
            return "The chain is cut here: the cause is not in this trace. A filter left it out, "
                   "or it came before a restore.";
    }
}

static void print_heading(FILE *out, const effect *found, tac_time asked, int digits) {
    if (found->time != asked)
        fprintf(out, "Nothing happened there at %s, so this is the last entry before.\n",
                tac__time_text_in(asked, digits).text);
    else if (found->count > 1)
        fprintf(out, "This is the last of %" PRIu64 " entries there at that time.\n", found->count);
    fputs("Each entry is followed by its cause:\n", out);
}

bool tac__why(FILE *out, tac__trace_reader *trace, const tac__why_question *question) {
    search self = {.trace = trace, .listed_page = SIZE_MAX};
    const tac_error *error = trace->table.lines.error;
    tac_time asked = 0;
    effect found = find_effect(&self, question, &asked);
    if (!found.count && !error->status)
        fprintf(out,
                "%s has no entry for %s at or before %s.\n"
                "A path starts at the outermost model, and an exposed port goes by its submodel's. "
                "Use * for any text.\nA member is in a trace only with --trace-state.\n",
                trace->table.lines.name, question->pattern,
                tac__time_text_in(asked, trace->digits).text);
    if (found.count && !error->status && tac__trace_reader_seek(trace, found.start)) {
        print_heading(out, &found, asked, trace->digits);
        const char *ending = print_chain(out, &self, question->most_causes);
        if (!error->status)
            fprintf(out, "%s\n", ending);
    }
    tac__vector_free(NULL, &self.pages);
    return found.count > 0;
}
