/* A small bench whose state follows from all that it has received, and a host that uses every kind
 * of record on it. version1.rec is a recording of that host, so neither may change. */
#ifndef TESTS_RECORDING_LEDGER_H
#define TESTS_RECORDING_LEDGER_H

#include <tactus/fault.h>
#include <tactus/results.h>
#include <tactus/tactus.h>

typedef struct {
    int32_t amount;
    tac_bytes memo;
} Entry;

TAC_STRUCT(Entry, amount, memo);

typedef struct {
    TAC_INPUT(Entry) enter;
    TAC_INPUT(int32_t) add[2];
    TAC_TIMER(void) audit;
    TAC_REPLIER(int32_t, uint64_t) ask;
    TAC_OUTPUT(int32_t) carry;
    uint64_t digest;
} Ledger;

enum { BAD_AMOUNT = -13 };

static void book(Ledger *self, uint64_t value) {
    self->digest = (self->digest ^ value ^ (uint64_t)tac_now(self) << 20) * 0x100000001B3U;
}

TAC_HANDLER(Ledger, enter, Entry entry) {
    book(self, entry.memo.size ? entry.memo.data[0] : 0);
    tac_send(&self->carry, entry.amount);
}

TAC_ARRAY_HANDLER(Ledger, add, size_t index, int32_t amount) {
    if (amount == BAD_AMOUNT)
        tac_fail(self, "unlucky");
    book(self, (uint64_t)amount + index);
}

TAC_HANDLER(Ledger, audit) {
    book(self, 99);
}

TAC_ANSWER(Ledger, ask, int32_t question) {
    book(self, (uint64_t)question);
    return self->digest;
}

TAC_MODEL(Ledger, TAC_PORTS((enter, Entry), add, audit, ask, carry), TAC_STATE(digest));

typedef struct {
    tac_sim *sim;
    Ledger *first, *second;
    tac_connection link;
} Books;

static inline Books open_books(const tac_config *config) {
    Books books = {.sim = tac_sim_new(config)};
    books.first = tac_add(books.sim, Ledger, "first", .digest = 1);
    books.second = tac_add(books.sim, Ledger, "second", .digest = 2);
    books.link = tac_connect(&books.first->carry, &books.second->add[0]);
    tac_set_latency(books.link, 5);
    tac_add_fault(books.sim, "override first.carry value=8 p=0.5 from=1s");
    tac_schedule(&books.second->add[1], tac_at(TAC_SECONDS(1)), 3);
    return books;
}

static inline void keep_books(Books books) {
    tac_key key;
    uint64_t reply;
    tac_start(books.sim);
    tac_schedule_keyed(&key, &books.first->add[1], tac_every(30), 1);
    tac_schedule(&books.second->add[1], tac_in_phase(2, tac_repeat_hz(tac_at(7), 3e7)), 2);
    tac_arm(&books.first->audit, tac_after(500));
    tac_run_until(books.sim, 100);
    tac_process(&books.first->enter, (Entry){-3, tac_bytes_of(books.sim, "memo", 4)});
    tac_query(&books.second->ask, &reply, 4);
    tac_cancel(books.sim, key);
    tac_arm(&books.first->audit, tac_after(50));
    tac_add_fault(books.sim, "duplicate first.carry");
    tac_reset_statistics(books.sim);
    tac_schedule(&books.first->carry, tac_after(0), 5);
    tac_injector *injector = tac_injector_open(books.sim);
    tac_inject(injector, &books.first->add[0], 6);
    tac_injector_close(injector);
    tac_run_until(books.sim, 600);
}

#endif
