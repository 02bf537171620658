/* The radix queue against a sorted list, under seeded random operations. */
#include "check.h"
#include "dice.h"
#include "os/libc.h"
#include "queue/radix.h"

#include <stdlib.h>

enum { MOST = 3000, SPELLS = 24 };

typedef struct {
    uint64_t time, serial;
} Item;

typedef enum { AHEAD, AROUND, SAME, FALLING, FAR, EXTREME, ANY_WIDTH, SHAPES } Shape;

typedef struct {
    uint64_t dice, now, serials;
    bool compared; /* times are in the payload, and an order compares them */
    size_t refusals;
    tac__budget budget;
    tac__radix queue;
    size_t count;
    Item list[MOST]; /* the latest first */
} Trial;

static int compare_words(const tac__entry *a, const tac__entry *b, void *context) {
    (void)context;
    return (a->words[0] > b->words[0]) - (a->words[0] < b->words[0]);
}

static uint64_t pick_time(Trial *trial, Shape shape, uint64_t span) {
    static const uint64_t extremes[] = {0, 1, INT64_MAX, UINT64_C(1) << 63, UINT64_MAX};
    uint64_t *dice = &trial->dice;
    uint64_t offset = roll_below(dice, span);
    switch (shape) {
    case AROUND:
        return trial->now + offset - span / 2;
    case SAME:
        return trial->now + span * one_in(dice, 2);
    case FALLING:
        return (trial->count ? trial->list[trial->count - 1].time : trial->now) - offset;
    case FAR:
        return trial->now + offset + ((uint64_t)one_in(dice, 20) << 50);
    case EXTREME:
        return extremes[roll_below(dice, TAC__LENGTH(extremes))] + offset % 3 - 1;
    case ANY_WIDTH:
        return trial->now + (roll(dice) >> offset % 64);
    default:
        return trial->now + offset;
    }
}

static void push(Trial *trial, uint64_t time) {
    uint64_t serial = trial->serials++;
    tac__entry entry = {trial->compared ? 0 : time, {.number = serial}, {time, ~serial}};
    if (!tac__radix_push(&trial->queue, entry)) {
        trial->refusals++;
        return;
    }
    size_t place = trial->count++;
    for (; place && trial->list[place - 1].time <= time; place--)
        trial->list[place] = trial->list[place - 1];
    trial->list[place] = (Item){time, serial};
}

static void expect_earliest(const Trial *trial, const tac__entry *entry) {
    assert_int_equal(entry != NULL, trial->count > 0);
    if (!entry)
        return;
    const Item *earliest = &trial->list[trial->count - 1];
    assert_int_equal(entry->key, trial->compared ? 0 : earliest->time);
    assert_int_equal(entry->tag.number, earliest->serial);
    assert_int_equal(entry->words[0], earliest->time);
    assert_int_equal(entry->words[1], ~earliest->serial);
}

static bool pop(Trial *trial, const tac__entry *entry) {
    expect_earliest(trial, entry);
    if (!entry)
        return false;
    tac__radix_pop(&trial->queue);
    trial->now = trial->list[--trial->count].time;
    return true;
}

/* As the executor does: one instant, during which more may be pushed. */
static void pop_instant(Trial *trial) {
    if (!pop(trial, tac__radix_peek(&trial->queue)) || trial->compared)
        return;
    for (const tac__entry *tie; (tie = tac__radix_peek_tie(&trial->queue, trial->now));) {
        assert_int_equal(tie->key, trial->now);
        pop(trial, tie);
        if (one_in(&trial->dice, 4) && trial->now < UINT64_MAX)
            push(trial, trial->now + one_in(&trial->dice, 2));
    }
    assert_true(!trial->count || trial->list[trial->count - 1].time != trial->now);
}

typedef struct {
    uint64_t modulus;
    size_t count;
    Item met[MOST];
} Sieve;

static bool keep_some(tac__entry *entry, void *context) {
    Sieve *sieve = context;
    sieve->met[sieve->count++] = (Item){entry->words[0], entry->tag.number};
    return entry->tag.number % sieve->modulus != 0;
}

static void expect_ties_met_in_order(const Sieve *sieve) {
    for (size_t i = 0; i < sieve->count; i++)
        for (size_t j = i + 1; j < TAC__MIN(sieve->count, i + 100); j++)
            if (sieve->met[i].time == sieve->met[j].time &&
                sieve->met[i].serial >= sieve->met[j].serial)
                fail_msg("ties were met out of order");
}

static void filter(Trial *trial) {
    Sieve sieve = {.modulus = 1 + roll_below(&trial->dice, 8)};
    tac__radix_filter(&trial->queue, keep_some, &sieve);
    assert_int_equal(sieve.count, trial->count);
    expect_ties_met_in_order(&sieve);
    trial->count = 0;
    for (size_t i = 0; i < sieve.count; i++)
        if (trial->list[i].serial % sieve.modulus != 0)
            trial->list[trial->count++] = trial->list[i];
}

/* A stretch of operations with one shape of times, during which the queue grows or shrinks. */
static void run_spell(Trial *trial) {
    uint64_t *dice = &trial->dice;
    Shape shape = (Shape)roll_below(dice, SHAPES);
    uint64_t span = UINT64_C(1) << roll_below(dice, one_in(dice, 2) ? 10 : 40);
    uint64_t push_percent = 20 + roll_below(dice, 90);
    for (uint64_t left = roll_below(dice, one_in(dice, 4) ? 2000 : 150); left; left--) {
        if (roll_below(dice, 100) < push_percent && trial->count < MOST)
            push(trial, pick_time(trial, shape, span));
        else if (one_in(dice, 200))
            filter(trial);
        else if (one_in(dice, 10))
            pop_instant(trial);
        else if (one_in(dice, 5))
            expect_earliest(trial, tac__radix_peek(&trial->queue));
        else
            pop(trial, tac__radix_peek(&trial->queue));
        assert_int_equal(trial->queue.count, trial->count);
    }
}

/* Returns how many pushes were refused. */
static size_t run_trial(uint64_t seed, bool compared, bool starved) {
    Trial *trial = tac__aligned_new(alignof(Trial), sizeof *trial);
    *trial = (Trial){.dice = seed, .compared = compared, .budget.limit = SIZE_MAX};
    tac__radix_init(&trial->queue, &trial->budget,
                    compared ? &(tac__order){compare_words, NULL} : NULL);
    for (int spell = 0; spell < SPELLS; spell++) {
        if (starved)
            trial->budget.limit = one_in(&trial->dice, 2) ? 0 : SIZE_MAX;
        run_spell(trial);
    }
    while (pop(trial, tac__radix_peek(&trial->queue))) {
    }
    tac__radix_free(&trial->queue);
    assert_int_equal(trial->budget.used, 0);
    size_t refusals = trial->refusals;
    tac__aligned_free(trial);
    return refusals;
}

TEST(keys_leave_in_order_and_ties_as_they_came) {
    for (uint64_t seed = 0; seed < seed_count(); seed++)
        assert_int_equal(run_trial(seed, false, false), 0);
}

TEST(an_order_stands_in_for_keys) {
    for (uint64_t seed = 0; seed < seed_count() / 4; seed++)
        assert_int_equal(run_trial(seed, true, false), 0);
}

TEST(a_refused_push_changes_nothing) {
    size_t refusals = 0;
    for (uint64_t seed = 0; seed < seed_count() / 2; seed++)
        refusals += run_trial(seed, seed % 4 == 0, true);
    assert_true(refusals > 0);
}

static uint64_t order_by_tag(const tac__entry *entries, size_t count, int32_t *orders) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        orders[i] = (int32_t)entries[i].tag.number;
        bits |= entries[i].tag.number;
    }
    return bits;
}

/* Whether the queue claims to have broken the ties in its run, which is then checked. */
static bool has_broken_ties(const tac__radix *queue) {
    for (const tac__entry *at = queue->head; queue->is_tiebroken && at + 1 < queue->tail; at++)
        if (at[0].key == at[1].key)
            assert_in_range(at[0].tag.number, 0, at[1].tag.number);
    return queue->is_tiebroken;
}

TEST(a_run_is_in_the_order_of_the_tiebreak_whenever_it_claims_to_be) {
    size_t claims = 0;
    for (uint64_t dice = 0, size = 8; size < 200; size++) {
        tac__radix queue;
        tac__radix_init(&queue, NULL, NULL);
        queue.tiebreak = order_by_tag;
        for (uint64_t now = 0, step = 0; step < 1000; step++) {
            uint64_t order = one_in(&dice, 100) ? UINT64_C(1) << 40 : roll_below(&dice, 8);
            tac__entry entry = {now + roll_below(&dice, size / 2), {.number = order}, {0}};
            assert_true(tac__radix_push(&queue, entry));
            claims += has_broken_ties(&queue);
            if (queue.count < size)
                continue;
            now = tac__radix_peek(&queue)->key;
            claims += has_broken_ties(&queue);
            tac__radix_pop(&queue);
        }
        tac__radix_free(&queue);
    }
    assert_true(claims > 10000);
}

TEST(a_peek_at_a_far_timer_does_not_leave_the_rest_to_the_heap) {
    tac__radix queue;
    uint64_t dice = 1;
    tac__radix_init(&queue, NULL, NULL);
    for (int i = 0; i < 100; i++)
        assert_true(tac__radix_push(&queue, (tac__entry){.key = UINT64_C(1) << 60}));
    assert_non_null(tac__radix_peek(&queue));
    for (int i = 0; i < MOST; i++)
        assert_true(tac__radix_push(&queue, (tac__entry){.key = roll_below(&dice, 1000000)}));
    assert_in_range(queue.heap.arrivals, 1, MOST / 10);
    tac__radix_free(&queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_leave_in_order_and_ties_as_they_came),
        cmocka_unit_test(an_order_stands_in_for_keys),
        cmocka_unit_test(a_refused_push_changes_nothing),
        cmocka_unit_test(a_run_is_in_the_order_of_the_tiebreak_whenever_it_claims_to_be),
        cmocka_unit_test(a_peek_at_a_far_timer_does_not_leave_the_rest_to_the_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
