#include "mailbox/mailboxes.h"

enum { FEWEST_SLOT_BITS = 8, MOST_SLOT_BITS = 13 };

/* Hashing the address spares a read of the model, which another core may have in its cache. */
static size_t slot_of(const tac__model *model, unsigned bits) {
    return (size_t)((uintptr_t)model / sizeof *model * TAC__GOLDEN_RATIO >> (64 - bits));
}

bool tac__mailboxes_fill(tac__mailboxes *mailboxes, const tac__envelope *round, size_t count,
                         tac__budget *budget) {
    unsigned bits = FEWEST_SLOT_BITS;
    while (bits < MOST_SLOT_BITS && (size_t)1 << bits < 4 * count)
        bits++;
    size_t slots = (size_t)1 << bits;
    mailboxes->firsts.count = 0;
    if (count >= TAC__NO_MESSAGE || !tac__vector_reserve(budget, &mailboxes->firsts, slots) ||
        !tac__vector_reserve(budget, &mailboxes->nexts, count) ||
        !tac__vector_reserve(budget, &mailboxes->table, slots))
        return false;

    uint32_t *lasts = memset(mailboxes->table.items, 0xFF, slots * sizeof *lasts);
    uint32_t *nexts = mailboxes->nexts.items;
    for (uint32_t message = 0; message < count; message++) {
        uint32_t *last = &lasts[slot_of(round[message].to->model, bits)];
        if (*last == TAC__NO_MESSAGE)
            mailboxes->firsts.items[mailboxes->firsts.count++] = message;
        else
            nexts[*last] = message;
        nexts[message] = TAC__NO_MESSAGE;
        *last = message;
    }
    return true;
}

void tac__mailboxes_reverse(tac__mailboxes *mailboxes) {
    uint32_t *firsts = mailboxes->firsts.items;
    size_t count = mailboxes->firsts.count;
    for (size_t i = 0; i < count / 2; i++) {
        uint32_t first = firsts[i];
        firsts[i] = firsts[count - 1 - i];
        firsts[count - 1 - i] = first;
    }
}

void tac__mailboxes_free(tac__mailboxes *mailboxes, tac__budget *budget) {
    tac__vector_free(budget, &mailboxes->firsts);
    tac__vector_free(budget, &mailboxes->nexts);
    tac__vector_free(budget, &mailboxes->table);
}
