#include "codec/suggest.h"

#include "base/memory.h"
#include "codec/text.h"

enum { LONGEST = 255, SHORTEST_PREFIX = 3 };

/* The fewest insertions, deletions, replacements and swaps of neighbours, whatever the case. */
static size_t edit_distance(const char *typed, size_t length, const char *name) {
    size_t rows[3][LONGEST + 1];
    for (size_t k = 0; k <= length; k++)
        rows[0][k] = k;
    size_t i = 0;
    for (; name[i]; i++) {
        const size_t *above = rows[i % 3];
        size_t *row = rows[(i + 1) % 3];
        row[0] = i + 1;
        for (size_t k = 0; k < length; k++) {
            size_t replaced = above[k] + (tac__lower(name[i]) != tac__lower(typed[k]));
            row[k + 1] = TAC__MIN(replaced, 1 + TAC__MIN(row[k], above[k + 1]));
            if (i && k && name[i] == typed[k - 1] && name[i - 1] == typed[k])
                row[k + 1] = TAC__MIN(row[k + 1], 1 + rows[(i + 2) % 3][k - 1]);
        }
    }
    return rows[i % 3][length];
}

tac__suggestion tac__suggestion_for(const char *typed, size_t length) {
    return (tac__suggestion){typed, length, NULL, 1 + TAC__MAX(length / 3, 1)};
}

void tac__suggestion_offer(tac__suggestion *suggestion, const char *name) {
    size_t length = suggestion->length;
    if (length > LONGEST)
        return;
    size_t distance = edit_distance(suggestion->typed, length, name);
    if (length >= SHORTEST_PREFIX && strncmp(suggestion->typed, name, length) == 0)
        distance = TAC__MIN(distance, 1);
    if (distance < suggestion->distance) {
        suggestion->name = name;
        suggestion->distance = distance;
    }
}
