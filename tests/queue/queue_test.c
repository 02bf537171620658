/* <tactus/queue.h>, as its users see it. */
#include "check.h"
#include "dice.h"

#include <float.h>
#include <math.h>
#include <tactus/queue.h>

/* The linker sends the library's allocations here, to be counted and refused. */
static size_t allocations, refusal_odds;
static uint64_t refusal_dice;

#define REFUSABLE(name, parameters, arguments)                              \
    void *__real_##name parameters;                                         \
    void *__wrap_##name parameters {                                        \
        allocations++;                                                      \
        bool refused = refusal_odds && one_in(&refusal_dice, refusal_odds); \
        return refused ? NULL : __real_##name arguments;                    \
    }
REFUSABLE(tac__aligned_new, (size_t alignment, size_t size), (alignment, size))
REFUSABLE(calloc, (size_t count, size_t size), (count, size))
REFUSABLE(realloc, (void *old, size_t size), (old, size))

typedef struct {
    int64_t tick, ignored;
} Stamp;

static size_t comparisons;

TAC_QUEUE_ORDER(by_tick, Stamp, a, b) {
    comparisons++;
    return a.tick < b.tick;
}

/* Seeded operations on a sorted list and on three queues: inline, boxed and ordered. */

enum { MOST = 1500 };

typedef struct {
    int64_t value, padding[3], echo;
} Bulky;

typedef struct {
    int64_t time, value;
    tac_queue_id id;
} Item;

typedef enum { INLINE, BOXED, ORDERED, KINDS } Kind;

typedef struct {
    Kind kind;
    TAC_QUEUE(int64_t, int64_t) plain;
    TAC_QUEUE(double, Bulky) boxed;
    TAC_QUEUE(Stamp, int64_t) ordered;
    size_t count;
    Item list[MOST]; /* the latest first */
} Subject;

#define ON_QUEUE(subject, call)                        \
    ((subject)->kind == INLINE  ? call(subject, plain) \
     : (subject)->kind == BOXED ? call(subject, boxed) \
                                : call(subject, ordered))

static tac_queue_id schedule_in_queue(Subject *subject, int64_t time, int64_t value) {
    if (subject->kind == INLINE)
        return tac_queue_schedule(&subject->plain, time, value);
    if (subject->kind == BOXED)
        return tac_queue_schedule(&subject->boxed, (double)time, (Bulky){value, {0}, value});
    return tac_queue_schedule(&subject->ordered, ((Stamp){time, value}), value);
}

static void schedule(Subject *subject, int64_t time, int64_t value) {
    tac_queue_id id = schedule_in_queue(subject, time, value);
    if (id == TAC_ERR_MEMORY && refusal_odds)
        return;
    assert_true(id > 0);
    size_t place = subject->count++;
    for (; place && subject->list[place - 1].time <= time; place--)
        subject->list[place] = subject->list[place - 1];
    subject->list[place] = (Item){time, value, id};
}

#define READ(remove, queue, time, payload) \
    ((remove) ? tac_queue_pop(queue, time, payload) : tac_queue_peek(queue, time, payload))

static bool read_from_queue(Subject *subject, bool remove, Item *item) {
    if (subject->kind == INLINE)
        return READ(remove, &subject->plain, &item->time, &item->value);
    if (subject->kind == ORDERED) {
        Stamp stamp = {0};
        bool any = READ(remove, &subject->ordered, &stamp, &item->value);
        assert_int_equal(stamp.ignored, item->value);
        item->time = stamp.tick;
        return any;
    }
    double time = 0;
    Bulky bulky = {0};
    bool any = READ(remove, &subject->boxed, &time, &bulky);
    assert_int_equal(bulky.echo, bulky.value);
    *item = (Item){.time = (int64_t)time, .value = bulky.value};
    return any;
}

static void read_earliest(Subject *subject, bool remove) {
    Item item = {0};
    assert_int_equal(read_from_queue(subject, remove, &item), subject->count > 0);
    if (!subject->count)
        return;
    assert_int_equal(item.time, subject->list[subject->count - 1].time);
    assert_int_equal(item.value, subject->list[subject->count - 1].value);
    subject->count -= remove;
}

static void pop_all(Subject *subject) {
    Stamp stamp = {0};
    double seconds = 0;
    int64_t *values = NULL;
    Bulky *bulkies = NULL;
    ptrdiff_t count = 0;
    if (subject->kind == INLINE)
        count = tac_queue_pop_all(&subject->plain, &stamp.tick, &values);
    else if (subject->kind == BOXED)
        count = tac_queue_pop_all(&subject->boxed, &seconds, &bulkies);
    else
        count = tac_queue_pop_all(&subject->ordered, &stamp, &values);
    if (count == TAC_ERR_MEMORY && refusal_odds)
        return;
    int64_t time = stamp.tick + (int64_t)seconds;
    assert_in_range(count, subject->count > 0, subject->count);
    for (ptrdiff_t i = 0; i < count && (values || bulkies); i++) {
        const Item *item = &subject->list[--subject->count];
        assert_int_equal(item->time, time);
        assert_int_equal(item->value, values ? values[i] : bulkies[i].value);
    }
    assert_true(!subject->count || subject->list[subject->count - 1].time > time);
}

static void cancel(Subject *subject, tac_queue_id id) {
    size_t kept = 0;
    for (size_t i = 0; i < subject->count; i++)
        if (subject->list[i].id != id)
            subject->list[kept++] = subject->list[i];
#define CANCEL(subject, queue) tac_queue_cancel(&(subject)->queue, id)
    assert_int_equal(ON_QUEUE(subject, CANCEL), kept < subject->count);
    subject->count = kept;
}

static void copy(Subject *target, Subject *source) {
#define COPY(subject, queue) tac_queue_copy(&target->queue, &(subject)->queue)
    tac_status status = ON_QUEUE(source, COPY);
    if (status == TAC_ERR_MEMORY && refusal_odds)
        return;
    assert_int_equal(status, TAC_OK);
    target->count = source->count;
    memcpy(target->list, source->list, source->count * sizeof(Item));
}

static void run_spell(Subject *subject, Subject *saved, uint64_t *dice) {
    uint64_t span = UINT64_C(2) << roll_below(dice, 16);
    uint64_t schedule_percent = roll_below(dice, 100);
    uint64_t cancel_percent = one_in(dice, 2) ? 0 : roll_below(dice, 130);
    for (uint64_t left = roll_below(dice, 800); left; left--) {
        if (roll_below(dice, 100) < schedule_percent && subject->count < MOST)
            schedule(subject, (int64_t)(roll_below(dice, span) - span / 2), (int64_t)roll(dice));
        else if (roll_below(dice, 100) < cancel_percent) /* perhaps a stale id */
            cancel(subject, subject->list[roll_below(dice, subject->count + 1) % MOST].id);
        else if (one_in(dice, 300))
            one_in(dice, 2) ? copy(saved, subject) : copy(subject, saved);
        else if (one_in(dice, 20))
            pop_all(subject);
        else
            read_earliest(subject, !one_in(dice, 4));
#define LENGTH(subject, queue) tac_queue_length(&(subject)->queue)
        assert_int_equal(ON_QUEUE(subject, LENGTH), subject->count);
    }
}

static void run_trial(uint64_t seed) {
    Subject subjects[2] = {{.kind = (Kind)(seed % KINDS)}, {.kind = (Kind)(seed % KINDS)}};
    for (int i = 0; i < 2; i++)
        assert_int_equal(tac_queue_order_by(&subjects[i].ordered, by_tick), TAC_OK);
    for (int spell = 0; spell < 12; spell++)
        run_spell(&subjects[0], &subjects[1], &seed);
    for (Subject *subject = subjects; subject < subjects + 2; subject++) {
        while (subject->count)
            read_earliest(subject, true);
#define FREE(subject, queue) tac_queue_free(&(subject)->queue)
        ON_QUEUE(subject, FREE);
    }
}

TEST(every_kind_of_queue_matches_a_sorted_list) {
    for (uint64_t seed = 0; seed < seed_count(); seed++)
        run_trial(seed);
}

TEST(a_call_without_memory_changes_nothing) {
    refusal_odds = 3;
    for (uint64_t seed = 0; seed < seed_count(); seed++)
        run_trial(seed);
    refusal_odds = 0;
}

/* Clocks. */

TEST(doubles_keep_their_order_and_their_values) {
    const double times[] = {-INFINITY,    -DBL_MAX, -1,      -DBL_TRUE_MIN, 0,
                            DBL_TRUE_MIN, 0.1,      DBL_MAX, INFINITY};
    TAC_QUEUE(double, int) queue = {0};
    for (int i = 0; i < 9; i++)
        tac_queue_schedule(&queue, times[i * 4 % 9], i * 4 % 9);
    double time = 0;
    int index = 0;
    for (int i = 0; i < 9; i++) {
        assert_true(tac_queue_pop(&queue, &time, &index));
        assert_true(index == i && time == times[i]);
    }
    tac_queue_free(&queue);
}

TEST(nan_is_refused_and_both_zeros_tie) {
    TAC_QUEUE(double, char) queue = {0};
    assert_int_equal(tac_queue_schedule(&queue, NAN, 'x'), TAC_ERR_RANGE);
    assert_int_equal(tac_queue_schedule(&queue, -NAN, 'x'), TAC_ERR_RANGE);
    tac_queue_schedule(&queue, 0.0, 'a');
    tac_queue_schedule(&queue, -0.0, 'b');
    tac_queue_schedule(&queue, 0.0, 'c');
    double time;
    char *letters = NULL;
    assert_int_equal(tac_queue_pop_all(&queue, &time, &letters), 3);
    assert_memory_equal(letters, "abc", 3);
    tac_queue_free(&queue);
}

#pragma GCC diagnostic ignored "-Wsign-conversion"

TEST(an_integer_clock_has_its_whole_range_and_no_more) {
    TAC_QUEUE(int64_t, int) whole = {0};
    TAC_QUEUE(uint64_t, int) natural = {0};
    assert_int_equal(tac_queue_schedule(&whole, UINT64_MAX, 0), TAC_ERR_RANGE); /* NOLINT */
    assert_int_equal(tac_queue_schedule(&natural, -1, 0), TAC_ERR_RANGE);
    tac_queue_schedule(&whole, INT64_MAX, 2);
    tac_queue_schedule(&whole, INT64_MIN, 1);
    tac_queue_schedule(&natural, UINT64_MAX, 2);
    tac_queue_schedule(&natural, 0, 1);
    int64_t signed_time = 0;
    uint64_t time = 1;
    int place = 0;
    assert_true(tac_queue_pop(&whole, &signed_time, &place) && signed_time == INT64_MIN);
    assert_true(tac_queue_pop(&whole, &signed_time, &place) && signed_time == INT64_MAX);
    assert_true(tac_queue_pop(&natural, &time, &place) && time == 0);
    assert_true(tac_queue_pop(&natural, &time, &place) && time == UINT64_MAX);
    tac_queue_free(&whole);
    tac_queue_free(&natural);
}

__extension__ typedef __int128 Wide;

TAC_QUEUE_ORDER(ascending, Wide, a, b) {
    return a < b;
}

TEST(another_clock_needs_its_order_first) {
    TAC_QUEUE(Wide, int) queue = {0};
    assert_int_equal(tac_queue_schedule(&queue, (Wide)1, 1), TAC_ERR_STATE);
    tac_queue_order_by(&queue, ascending);
    tac_queue_schedule(&queue, (Wide)1 << 100, 2);
    tac_queue_schedule(&queue, (Wide)1, 1);
    assert_int_equal(tac_queue_order_by(&queue, ascending), TAC_ERR_STATE);
    Wide time = 0;
    int place = 0;
    assert_true(tac_queue_pop(&queue, &time, &place) && place == 1);
    assert_true(tac_queue_pop(&queue, &time, &place) && time == (Wide)1 << 100);
    tac_queue_free(&queue);
}

/* Costs. */

TEST(cancelled_events_do_not_pile_up) {
    TAC_QUEUE(int64_t, Bulky) queue = {0};
    tac_queue_id timeout = 0;
    for (int64_t now = 0; now < 100000; now++) {
        if (now == 1000)
            allocations = 0;
        assert_int_equal(tac_queue_cancel(&queue, timeout), now > 0);
        timeout = tac_queue_schedule(&queue, now + 3600000, (Bulky){.value = now});
    }
    assert_int_equal(allocations, 0);
    assert_int_equal(tac_queue_length(&queue), 1);
    tac_queue_free(&queue);
}

TEST(an_order_is_asked_a_logarithmic_number_of_times) {
    enum { BITS = 12, EVENTS = 1 << BITS };
    TAC_QUEUE(Stamp, int) queue = {0};
    tac_queue_order_by(&queue, by_tick);
    comparisons = 0;
    for (int i = 0; i < EVENTS; i++)
        tac_queue_schedule(&queue, (Stamp){.tick = -i}, i);
    Stamp stamp;
    for (int value; tac_queue_pop(&queue, &stamp, &value);)
        assert_int_equal(value, tac_queue_length(&queue));
    assert_in_range(comparisons, EVENTS, 4 * BITS * EVENTS);
    tac_queue_free(&queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_queue_matches_a_sorted_list),
        cmocka_unit_test(a_call_without_memory_changes_nothing),
        cmocka_unit_test(doubles_keep_their_order_and_their_values),
        cmocka_unit_test(nan_is_refused_and_both_zeros_tie),
        cmocka_unit_test(an_integer_clock_has_its_whole_range_and_no_more),
        cmocka_unit_test(another_clock_needs_its_order_first),
        cmocka_unit_test(cancelled_events_do_not_pile_up),
        cmocka_unit_test(an_order_is_asked_a_logarithmic_number_of_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
