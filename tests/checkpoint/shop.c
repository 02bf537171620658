#include "shop.h"

#include "archive/archive.h"
#include "model/hooks.h"

#include <stdlib.h>

static void fold(uint64_t *digest, uint64_t value) {
    *digest = (*digest ^ value) * 0x9E3779B97F4A7C15U + 1;
    *digest ^= *digest >> 29;
}

static void note(const void *self, uint64_t *digest, uint64_t value) {
    fold(digest, (uint64_t)tac_now(self));
    fold(digest, value);
}

/* A value of every kind. */

typedef enum { COARSE, FINE, UNLISTED } Grade;
TAC_ENUM(Grade, COARSE, (FINE, "Fine"));

typedef struct {
    Grade grade;
    float moisture;
} Quality;
TAC_UNION(Quality, (grade, Grade), COARSE, (FINE, moisture));

typedef struct {
    bool is_known;
    tac_key key;
} MaybeKey;
TAC_OPTIONAL(MaybeKey, is_known, key);

typedef struct {
    int16_t number;
    bool is_odd;
    char label[6];
    double weights[2];
    tac_time filled;
    tac_duration keeps;
    Quality quality;
    MaybeKey order;
    tac_bytes seal;
} Sack;
TAC_STRUCT(Sack, number, is_odd, label, weights, (filled, tac_time), (keeps, tac_duration),
           (quality, Quality), (order, MaybeKey), seal);

/* The mill has events of every kind. */

typedef struct Mill {
    TAC_INPUT(void) grind;
    TAC_INPUT(int) beat;
    TAC_INPUT(int) job;
    TAC_TIMER(int) alarms[2];
    TAC_OUTPUT(Sack) sacks;
    TAC_OUTPUT(int) calls;
    TAC_OBSERVABLE(int) level;
    uint64_t digest;
    MaybeKey order;
    tac_bytes motto;
    const int *step;
} Mill;

TAC_INIT(Mill) {
    note(self, &self->digest, 1);
    self->motto = tac_bytes_retain(tac_bytes_of(self, "slowly", 6));
    tac_schedule(&self->grind, tac_every(TAC_SECONDS(1)));
    self->order.is_known = true;
    tac_schedule_keyed(&self->order.key, &self->job, tac_at(TAC_SECONDS(9)), -9);
    tac_arm(&self->alarms[1], tac_in_phase(2, tac_every(TAC_MS(1500))), 5);
}

TAC_DROP(Mill) {
    tac_bytes_release(&self->motto);
}

TAC_HANDLER(Mill, grind) {
    int number = self->level.value + *self->step;
    note(self, &self->digest, self->motto.size + tac_is_armed(&self->alarms[0]));
    tac_set(&self->level, number);
    tac_send(&self->sacks, (Sack){.number = (int16_t)-number,
                                  .is_odd = number % 2,
                                  .label = "rye",
                                  .weights = {number / 3.0, -0.0},
                                  .filled = tac_now(self),
                                  .keeps = TAC_MS(-1),
                                  .quality = {(Grade)(number % 3), 0.25F},
                                  .order = {number % 2, self->order.key},
                                  .seal = tac_bytes_of(self, "\x00\xFF", 2)});
    tac_send_after(&self->calls, TAC_SECONDS(1), number);
    tac_schedule(&self->job, tac_after(TAC_SECONDS(1)), number);
    tac_arm(&self->alarms[0], tac_after(TAC_MS(number == 4 ? 999 : 1001)), number);
}

TAC_HANDLER(Mill, beat, int value) {
    note(self, &self->digest, (uint64_t)value);
}

TAC_HANDLER(Mill, job, int value) {
    note(self, &self->digest, (uint64_t)value);
    if (value == 5)
        note(self, &self->digest, tac_cancel(self, self->order.key));
}

TAC_ARRAY_HANDLER(Mill, alarms, size_t index, int value) {
    note(self, &self->digest, index * 100 + (uint64_t)value);
}

TAC_MODEL(Mill, TAC_PORTS(grind, beat, job, alarms, (sacks, Sack), calls, level),
          TAC_STATE(digest, (order, MaybeKey), motto), TAC_FIXED(step));

/* The store owns heap memory, and points into itself. */

typedef struct Store {
    TAC_INPUT(Sack) *doors;
    TAC_INPUT(int) phone;
    TAC_REPLIER(int, uint64_t) audit;
    uint64_t digest;
    Sack *sacks;
    size_t count;
    uint64_t calls;
    uint64_t *tally;
    const char *owner;
} Store;

TAC_BUILD(Store) {
    self->tally = &self->calls;
}

TAC_DROP(Store) {
    for (size_t i = 0; i < self->count; i++)
        tac_bytes_release(&self->sacks[i].seal);
    free(self->sacks);
}

TAC_SAVE(Store) {
    tac_save_list(archive, "sacks", Sack, self->sacks, self->count);
    tac_save_value(archive, "calls", uint64_t, &self->calls);
}

TAC_LOAD(Store) {
    tac_load_value(archive, "calls", uint64_t, &self->calls);
    tac_load_list(archive, "sacks", Sack, &self->sacks, &self->count);
    self->tally = &self->calls;
    self->owner = built->owner;
}

TAC_ARRAY_HANDLER(Store, doors, size_t door, Sack sack) {
    Sack *grown = realloc(self->sacks, (self->count + 1) * sizeof *grown);
    if (!grown) {
        tac_fail(self, "out of memory");
        return;
    }
    tac_bytes_retain(sack.seal);
    self->sacks = grown;
    self->sacks[self->count++] = sack;
    note(self, &self->digest, door * 1000 + (uint64_t)sack.number + sack.seal.size);
}

TAC_HANDLER(Store, phone, int number) {
    note(self, &self->digest, (uint64_t)number + ++*self->tally + strlen(self->owner));
}

TAC_ANSWER(Store, audit, int salt) {
    note(self, &self->digest, (uint64_t)salt);
    for (size_t i = 0; i < self->count; i++)
        fold(&self->digest, (uint64_t)self->sacks[i].filled + self->sacks[i].quality.grade);
    return self->count;
}

TAC_MODEL(Store, TAC_PORTS((doors, Sack), phone, audit), TAC_STATE(digest));

/* The shed has no state, and shares the mill's island. */

typedef struct {
    TAC_OUTPUT(int) bell;
} Shed;

TAC_MODEL(Shed, TAC_PORTS(bell));

/* The ledger is a feature with state for the whole, and for each model. */

enum { MODELS = 3 };

typedef struct {
    uint64_t deliveries, digest;
} Account;
TAC_STRUCT(Account, deliveries, digest);

typedef struct {
    int pages[2];
} Book;
TAC_STRUCT(Book, pages);

typedef struct Ledger {
    tac__attachment attachment;
    tac__observer observer;
    tac__checkpoint_hook hook;
    Account accounts[MODELS];
    Book book;
} Ledger;

static void enter(tac__observer *observer, tac__outbox *outbox, const tac__delivery *delivery) {
    Account *account =
        &TAC__CONTAINER(observer, Ledger, observer)->accounts[delivery->model->index];
    fold(&account->digest, outbox->cause.number);
    outbox->cause.number = ++account->deliveries * 100 + strlen(delivery->model->path);
}

static void keep_pages(tac__checkpoint_hook *hook, tac_archive *archive) {
    Ledger *ledger = TAC__CONTAINER(hook, Ledger, hook);
    tac__keep(archive, "pages", TAC_TYPE(Book)->fields->type, ledger->book.pages);
}

static void keep_account(tac__checkpoint_hook *hook, tac_archive *archive, tac__model *model) {
    Ledger *ledger = TAC__CONTAINER(hook, Ledger, hook);
    tac__keep(archive, "account", TAC_TYPE(Account), &ledger->accounts[model->index]);
}

static void free_ledger(tac__attachment *attachment) {

    free(attachment);
}

static Ledger *open_ledger(tac_sim *sim) {
    tac__bench *bench = tac__bench_of(tac__model_of(sim));
    Ledger *ledger = malloc(sizeof *ledger);
    *ledger =
        (Ledger){.attachment.free = free_ledger,
                 .observer = {.before = enter, .tracks_causes = true},
                 .hook = {.name = "ledger", .keep_whole = keep_pages, .keep_model = keep_account}};
    tac__bench_attach(bench, &ledger->attachment);
    tac__bench_observe(bench, &ledger->observer);
    tac__add_checkpoint_hook(bench, &ledger->hook);
    return ledger;
}

/* The bench. */

static void wire(Shop *shop, const ShopPlan *plan) {
    static const struct {
        size_t door;
        tac_time latency;
    } routes[] = {{1, TAC_MS(1000)}, {0, TAC_MS(1000)}, {1, TAC_MS(2000)}};
    for (size_t i = 0; i < TAC__LENGTH(routes) - plan->has_no_wire; i++) {
        tac_connection route = tac_connect(&shop->mill->sacks, &shop->store->doors[routes[i].door]);
        if (!plan->has_no_latency)
            tac_set_latency(route, routes[i].latency);
    }
    tac_set_latency(tac_connect(&shop->mill->calls, &shop->store->phone), TAC_MS(700));
    tac_watch(&shop->store->audit, &shop->answers);
}

Shop shop_new(ShopPlan plan) {
    static const int step = 1;
    Shop shop = {tac_sim_new(&(tac_config){.threads = plan.threads ? plan.threads : 1,
                                           .always_share = plan.threads > 1,
                                           .max_pending_bytes = plan.max_pending_bytes,
                                           .epoch = plan.has_no_epoch ? NULL : &(tac_date){-5, 7}}),
                 .ledger = NULL};
    if (plan.is_reversed)
        shop.store = tac_add(shop.sim, Store, "störe", .owner = "Miller");
    shop.mill = tac_add(shop.sim, Mill, "mill", .step = &step);
    Shed *shed = tac_add(shop.mill, Shed, "shed");
    if (!plan.is_reversed)
        shop.store = tac_add(shop.sim, Store, "störe", .owner = "Miller");
    tac_make_ports(shop.store, &shop.store->doors, 2 + plan.extra_doors);
    if (!plan.has_no_ledger)
        shop.ledger = open_ledger(shop.sim);
    wire(&shop, &plan);
    tac_connect(&shed->bell, &shop.mill->job);

    tac_schedule(&shed->bell, tac_at(TAC_SECONDS(3)), 30);
    tac_schedule(&shop.mill->calls, tac_at(TAC_SECONDS(3)), 31);
    tac_schedule(&shop.mill->beat, tac_every_hz(3), 3);
    tac_schedule(&shop.store->audit, tac_in_phase(1, tac_every(TAC_SECONDS(2))), 77);
    return shop;
}

Shop shop_at(ShopPlan plan, tac_time time) {
    Shop shop = shop_new(plan);
    tac_run_until(shop.sim, time);
    return shop;
}

tac_bytes shop_saved_at(ShopPlan plan, tac_time time) {
    Shop shop = shop_at(plan, time);
    tac_bytes checkpoint;
    tac_save_bytes(shop.sim, &checkpoint);
    tac_sim_free(shop.sim);
    return checkpoint;
}

uint64_t shop_digest(const Shop *shop) {
    return shop->mill->digest + 3 * shop->store->digest;
}

uint64_t shop_ledger_digest(const Shop *shop) {
    uint64_t sum = 0;
    for (size_t i = 0; i < MODELS; i++)
        sum += shop->ledger->accounts[i].digest;
    return sum;
}

bool shop_cancel_order(const Shop *shop) {
    return tac_cancel(shop->sim, shop->mill->order.key);
}
