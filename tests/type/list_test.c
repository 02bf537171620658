#include "check.h"
#include "checkpoint/saved.h"
#include "codec/json.h"
#include "mpi/body.h"
#include "queue/dice.h"
#include "type/equal.h"

#include <tactus/tactus.h>

TAC_LIST(Numbers, int);

typedef struct {
    int id;
    tac_bytes note;
    Numbers route;
} Job;
TAC_STRUCT(Job, id, note, (route, Numbers));
TAC_LIST(Jobs, Job);

static void assert_json(const tac_type *type, const void *value, const char *expected) {
    tac__buffer text = {0};
    tac__json_add_value(&text, type, value);
    assert_string_equal(tac__buffer_text(&text), expected);
    tac__buffer_free(&text);
}

static void push_job(const void *self, Jobs *jobs, int id) {
    Job job = {.id = id, .note = tac_bytes_printf(self, "%d", id)};
    tac_list_push(self, &job.route, id);
    tac_list_push(self, jobs, job);
    tac_list_clear(&job.route);
}

enum { MOST = 200 };

typedef struct {
    Numbers list;
    int plain[MOST];
    size_t count;
} Pair;

static void insert_both(tac_sim *sim, Pair *pair, size_t index, int number) {
    assert_done(sim, tac_list_insert(sim, &pair->list, index, number));
    memmove(pair->plain + index + 1, pair->plain + index, (pair->count++ - index) * sizeof(int));
    pair->plain[index] = number;
}

static void remove_both(tac_sim *sim, Pair *pair, size_t index) {
    int popped = pair->plain[index];
    if (index == 0)
        assert_true(tac_list_pop_first(&pair->list, &popped));
    else if (index == pair->count - 1)
        assert_true(tac_list_pop_last(&pair->list, &popped));
    else
        assert_done(sim, tac_list_remove(sim, &pair->list, index));
    assert_int_equal(popped, pair->plain[index]);
    memmove(pair->plain + index, pair->plain + index + 1, (--pair->count - index) * sizeof(int));
}

static void change(tac_sim *sim, Pair *pair, const Pair *other, uint64_t roll) {
    size_t places[] = {0, pair->count - 1, pair->count ? (roll >> 32) % pair->count : 0};
    size_t index = places[(roll >> 8) % 3];
    int number = (int)(roll >> 40);
    if (roll % 64 == 0) {
        tac_list_assign(&pair->list, other->list);
        memcpy(pair->plain, other->plain, sizeof pair->plain);
        pair->count = other->count;
    } else if (pair->count == 0 || (roll % 2 && pair->count < MOST)) {
        insert_both(sim, pair, roll % 4 == 1 || !pair->count ? pair->count : index, number);
    } else if (roll % 64 == 2) {
        assert_done(sim, tac_list_set(sim, &pair->list, index, number));
        pair->plain[index] = number;
    } else {
        remove_both(sim, pair, index);
    }
}

TEST(lists_that_share_a_store_act_as_separate_arrays) {
    tac_sim *sim = tac_sim_new(NULL);
    Pair pairs[2] = {0};
    uint64_t dice = 1;
    for (int step = 0; step < 50000; step++) {
        uint64_t side = roll(&dice) % 2;
        change(sim, &pairs[side], &pairs[1 - side], roll(&dice));
        for (const Pair *pair = pairs; pair != pairs + 2; pair++) {
            assert_int_equal(pair->list.count, pair->count);
            assert_memory_equal(pair->list.items, pair->plain, pair->count * sizeof(int));
        }
    }
    tac_list_clear(&pairs[0].list);
    tac_list_clear(&pairs[1].list);
    assert_false(tac_list_pop_last(&pairs[0].list, NULL));
    tac_sim_free(sim);
}

TEST(an_index_past_the_end_is_refused) {
    tac_sim *sim = tac_sim_new(NULL);
    Numbers list = {0};
    tac_list_push(sim, &list, 7);
    tac_start(sim);
    assert_refused(sim, tac_list_insert(sim, &list, 2, 8), TAC_ERR_RANGE,
                   "index 2 is past the end");
    assert_refused(sim, tac_list_set(sim, &list, 1, 8), TAC_ERR_RANGE, "a Numbers, which has 1");
    assert_refused(sim, tac_list_remove(sim, &list, 1), TAC_ERR_RANGE, "index 1");
    assert_json(TAC_TYPE(Numbers), &list, "[7]");
    tac_list_clear(&list);
    tac_sim_free(sim);
}

TEST(an_item_may_come_from_the_list_itself) {
    tac_sim *sim = tac_sim_new(NULL);
    Jobs jobs = {0};
    push_job(sim, &jobs, 1);
    for (int i = 0; i < 40; i++) {
        tac_list_set(sim, &jobs, 0, jobs.items[0]);
        tac_list_push(sim, &jobs, jobs.items[0]);
        tac_list_pop_first(&jobs, NULL);
    }
    assert_json(TAC_TYPE(Jobs), &jobs, "[{\"id\":1,\"note\":\"31\",\"route\":[1]}]");
    tac_list_clear(&jobs);
    tac_sim_free(sim);
}

TEST(a_list_crosses_between_ranks_by_content) {
    tac_sim *sim = tac_sim_new(NULL);
    Jobs sent = {0};
    Jobs received;
    for (int id = 0; id < 20; id++)
        push_job(sim, &sent, id);
    tac__buffer out = {0};
    tac__body_add_value(&out, TAC_TYPE(Jobs), &sent, sizeof sent);
    tac__body from = {.next = out.data, .end = out.data + out.size};
    tac__body_take_value(&from, TAC_TYPE(Jobs), &received, sizeof received);
    assert_ptr_equal(from.next, from.end);
    assert_ptr_not_equal(received.items[19].route.items, sent.items[19].route.items);
    assert_true(tac__value_equal(TAC_TYPE(Jobs), &sent, &received));
    tac_list_pop_last(&sent, NULL);
    assert_false(tac__value_equal(TAC_TYPE(Jobs), &sent, &received));
    tac_list_clear(&sent);
    tac_list_clear(&received);
    tac__buffer_free(&out);
    tac_sim_free(sim);
}

/* Each second it adds a job, passes on its latest three, and keeps what it last received. */
typedef struct {
    TAC_INPUT(void) tick;
    TAC_INPUT(Jobs) in;
    TAC_OUTPUT(Jobs) out;
    Jobs own, heard;
    int next;
} Depot;

TAC_HANDLER(Depot, tick) {
    push_job(self, &self->own, self->next++);
    tac_send(&self->out, self->own);
    if (self->own.count == 3)
        tac_list_pop_first(&self->own, NULL);
}

TAC_HANDLER(Depot, in, Jobs jobs) {
    tac_list_pop_first(&jobs, NULL);
    tac_list_assign(&self->heard, jobs);
    push_job(self, &self->heard, 0);
}

TAC_MODEL(Depot, TAC_PORTS(tick, in, out), TAC_STATE(own, heard, next));

enum { DEPOTS = 8 };

static Depot *build_ring(tac_sim *sim) {
    Jobs first = {0};
    push_job(sim, &first, 9);
    Depot *depots[DEPOTS];
    for (int i = 0; i < DEPOTS; i++) {
        depots[i] = tac_add(sim, Depot, TAC_INDEXED("depot", i), .own = first, .next = 10 * i);
        tac_schedule(&depots[i]->tick, tac_every(TAC_SECONDS(1)));
    }
    for (int i = 0; i < DEPOTS; i++) {
        tac_connect(&depots[i]->out, &depots[(i + 2) % DEPOTS]->in);
        tac_set_latency(tac_connect(&depots[i]->out, &depots[(i + 1) % DEPOTS]->in), TAC_MS(1500));
    }
    tac_list_clear(&first);
    return depots[2];
}

TEST(lists_in_state_and_in_flight_are_saved_alike_on_any_threads) {
    tac_sim *whole = tac_sim_new(&(tac_config){.threads = 1});
    const Depot *depot = build_ring(whole);
    assert_done(whole, tac_run_until(whole, TAC_SECONDS(40)));
    assert_json(TAC_TYPE(Numbers), &depot->heard.items[1].route, "[39]");
    tac_bytes expected = saved(whole);

    tac_config shared = {.threads = 4, .always_share = true};
    tac_sim *first = tac_sim_new(&shared);
    build_ring(first);
    assert_done(first, tac_run_until(first, TAC_SECONDS(20)));
    tac_bytes halfway = saved(first);
    tac_sim *second = tac_sim_new(&shared);
    build_ring(second);
    assert_done(second, restore(second, halfway));
    assert_done(second, tac_run_until(second, TAC_SECONDS(40)));
    assert_saves_as(second, expected);

    tac_bytes_release(&expected);
    tac_bytes_release(&halfway);
    tac_sim_free(whole);
    tac_sim_free(first);
    tac_sim_free(second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_that_share_a_store_act_as_separate_arrays),
        cmocka_unit_test(an_index_past_the_end_is_refused),
        cmocka_unit_test(an_item_may_come_from_the_list_itself),
        cmocka_unit_test(a_list_crosses_between_ranks_by_content),
        cmocka_unit_test(lists_in_state_and_in_flight_are_saved_alike_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
