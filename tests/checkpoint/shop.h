/* A bench that puts something in every part of a checkpoint. Each `shop.checkpoint` was saved from
 * it at SHOP_SAVED_AT, so what it does must never change. */
#ifndef TESTS_CHECKPOINT_SHOP_H
#define TESTS_CHECKPOINT_SHOP_H

#include <tactus/checkpoint.h>
#include <tactus/tactus.h>

#define SHOP_SAVED_AT TAC_MS(2500)
#define SHOP_CLOSES_AT TAC_SECONDS(10)

typedef struct {
    unsigned threads; /* above 1, all is shared */
    bool is_reversed; /* the models are added in the other order */
    bool has_no_epoch;
    bool has_no_ledger;  /* a feature that has state, and tracks causes */
    bool has_no_latency; /* between the mill and the store */
    bool has_no_wire;    /* likewise */
    size_t extra_doors;  /* inputs of the store */
    size_t max_pending_bytes;
} ShopPlan;

typedef struct {
    tac_sim *sim;
    struct Mill *mill;
    struct Store *store;
    struct Ledger *ledger;
    TAC_FIFO(uint64_t) answers;
} Shop;

Shop shop_new(ShopPlan plan);

/* A new shop that has run until `time`, and a checkpoint of one. */
Shop shop_at(ShopPlan plan, tac_time time);
tac_bytes shop_saved_at(ShopPlan plan, tac_time time);

/* A hash of all that the models have received, and when. */
uint64_t shop_digest(const Shop *shop);

/* A hash of the cause of each delivery. */
uint64_t shop_ledger_digest(const Shop *shop);

/* Cancels, as the host, the event whose key the mill has in its state. */
bool shop_cancel_order(const Shop *shop);

#endif
