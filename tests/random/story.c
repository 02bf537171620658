#include "random/story.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* By reallocarray, which the tests that count or refuse the library's allocations leave alone. */
void *with_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = 4 * count + 64;
    void *grown = reallocarray(items, *capacity, item_size);
    if (!grown)
        abort();
    return grown;
}

void story_add(Story *story, Topic topic, int64_t time, uint64_t who, uint64_t value) {
    *APPEND(&story->lines) = (Line){topic, time, who, value};
}

void story_free(Story *story) {
    free(story->lines.items);
    free(story->deliveries.items);
    free(story->pauses.items);
    *story = (Story){0};
}

static void print_line(const char *teller, const Story *story, size_t index) {
    static const char *const topics[] = {"returned",  "replied",  "logged", "sunk",
                                         "consulted", "next due", "state"};
    if (index >= story->lines.count) {
        fprintf(stderr, "%-8s line %zu: the end\n", teller, index);
        return;
    }
    const Line *line = &story->lines.items[index];
    fprintf(stderr, "%-8s line %zu: %s, at %" PRId64 " ns, of %" PRIu64 ": %" PRId64 "\n", teller,
            index, topics[line->topic], line->time, line->who, (int64_t)line->value);
}

static bool is_same_line(const Line *a, const Line *b) {
    return a->topic == b->topic && a->time == b->time && a->who == b->who && a->value == b->value;
}

static bool lines_match(const Story *engine, const Story *textbook) {
    size_t same = 0;
    while (same < engine->lines.count && same < textbook->lines.count &&
           is_same_line(&engine->lines.items[same], &textbook->lines.items[same]))
        same++;
    if (same == engine->lines.count && same == textbook->lines.count)
        return true;
    print_line("engine", engine, same);
    print_line("textbook", textbook, same);
    return false;
}

/* A halt may come anywhere, but it must find every model at the end of the same instant. */
static bool is_between_instants(const Pause *pause, const Story *textbook) {
    if (pause->handled == 0 || pause->handled > textbook->deliveries.count)
        return false;
    const Delivery *last = &textbook->deliveries.items[pause->handled - 1];
    if (last->census != pause->census || last->moment.time > pause->time)
        return false;
    return pause->handled == textbook->deliveries.count ||
           (last[1].moment.time >= pause->time &&
            (last[1].moment.time > last->moment.time || last[1].moment.pass > last->moment.pass));
}

static bool pauses_match(const Story *engine, const Story *textbook) {
    for (size_t i = 0; i < engine->pauses.count; i++) {
        if (!is_between_instants(&engine->pauses.items[i], textbook)) {
            fprintf(stderr, "the halt at %" PRId64 " ns was not between two instants\n",
                    engine->pauses.items[i].time);
            return false;
        }
    }
    return true;
}

bool story_matches(const Story *engine, const Story *textbook) {
    bool matches = lines_match(engine, textbook) && pauses_match(engine, textbook);
    if (strcmp(engine->error, textbook->error) == 0 && engine->islands == textbook->islands)
        return matches;
    fprintf(stderr, "engine   %zu islands, error: %s\ntextbook %zu islands, error: %s\n",
            engine->islands, engine->error, textbook->islands, textbook->error);
    return false;
}
