#include <tactus/profile.h>

#include "executor/control.h"
#include "model/hooks.h"

#include <inttypes.h>

enum { MOST_ROWS = 40 };

/* A cache line of its own, or models on different threads would slow each other. */
typedef struct {
    alignas(TAC__CACHE_LINE) tac_profile total;
    uint64_t entered_ns;
} account;

typedef struct {
    tac__observer observer;
    tac__attachment attachment;
    tac_sim *sim;
    account *accounts; /* by model; NULL until the bench is frozen */
    uint64_t start_ns;
    tac_usage start_usage;
} profiler;

static account *account_of(tac__observer *observer, const tac__delivery *delivery) {
    return &TAC__CONTAINER(observer, profiler, observer)->accounts[delivery->model->index];
}

static void enter(tac__observer *observer, tac__outbox *outbox, const tac__delivery *delivery) {
    (void)outbox;
    account_of(observer, delivery)->entered_ns = uv_hrtime();
}

static void leave(tac__observer *observer, tac__outbox *outbox, const tac__delivery *delivery) {
    (void)outbox;
    account *own = account_of(observer, delivery);
    own->total.ns += uv_hrtime() - own->entered_ns;
    own->total.calls++;
}

static tac_status prepare(tac__observer *observer) {
    profiler *self = TAC__CONTAINER(observer, profiler, observer);
    tac__bench *bench = &self->sim->bench;
    if (self->accounts)
        return TAC_OK;
    self->accounts = tac__arena_zeroed(&bench->arena, (bench->models.count + 1) * sizeof(account),
                                       alignof(account));
    self->start_ns = uv_hrtime();
    self->start_usage = tac_sim_usage(self->sim);
    return self->accounts ? TAC_OK : tac__report_memory(tac__root_of(bench));
}

/* All of it is in the bench's arena, but an attachment is found by this function. */
static void free_profiler(tac__attachment *attachment) {
    (void)attachment;
}

static const profiler *profiler_of(const tac__bench *bench) {
    tac__attachment *found = tac__bench_attachment(bench, free_profiler);
    return found ? TAC__CONTAINER(found, profiler, attachment) : NULL;
}

tac_status tac_profile_start(tac_sim *sim) {
    tac_status status = tac__require_host(tac__model_of(sim), "start a profile");
    if (status || profiler_of(&sim->bench))
        return status;
    profiler *self = tac__arena_new(&sim->bench.arena, profiler);
    if (!self)
        return tac__report_memory(tac__model_of(sim));
    *self = (profiler){.observer = {.before = enter, .after = leave, .prepare = prepare},
                       .attachment.free = free_profiler,
                       .sim = sim};
    status = tac__bench_observe(&sim->bench, &self->observer);
    if (!status)
        tac__bench_attach(&sim->bench, &self->attachment);
    return status;
}

tac_profile(tac_model_profile)(const void *model) {
    const tac__model *header = tac__model_of(model);
    const profiler *self = profiler_of(tac__bench_of(header));
    bool is_known = self && self->accounts && header->index != TAC__UNLISTED;
    return is_known ? self->accounts[header->index].total : (tac_profile){0};
}

/* Printing. */

static double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static void print_row(FILE *file, tac_profile row, uint64_t all_ns, const char *name) {
    fprintf(file, "%12" PRIu64 " %11.3f %10.0f %5.1f%%  %s\n", row.calls, (double)row.ns / 1e6,
            ratio(row.ns, row.calls), 100 * ratio(row.ns, all_ns), name);
}

static tac_profile sum_from(const tac__sort_list *ranking, size_t first) {
    tac_profile sum = {0};
    for (size_t i = first; i < ranking->count; i++) {
        tac_profile one = tac_model_profile(tac__self_of(ranking->items[i].item));
        sum.calls += one.calls;
        sum.ns += one.ns;
    }
    return sum;
}

static void print_table(FILE *file, const tac__sort_list *ranking) {
    tac_profile all = sum_from(ranking, 0);
    fprintf(file, "%12s %11s %10s %6s  %s\n", "calls", "ms", "ns a call", "share", "model");
    for (size_t i = 0; i < TAC__MIN(ranking->count, MOST_ROWS); i++) {
        tac__model *model = ranking->items[i].item;
        print_row(file, tac_model_profile(tac__self_of(model)), all.ns, model->path);
    }
    if (ranking->count > MOST_ROWS) {
        tac_text others;
        snprintf(others.text, sizeof others.text, "(%zu more)", ranking->count - MOST_ROWS);
        print_row(file, sum_from(ranking, MOST_ROWS), all.ns, others.text);
    }
    print_row(file, all, all.ns, "(all)");
}

static void print_parallelism(FILE *file, const profiler *self, uint64_t wall_ns) {
    tac_usage now = tac_sim_usage(self->sim);
    const tac_usage *then = &self->start_usage;
    uint64_t parallel_ns = now.parallel_ns - then->parallel_ns;
    fprintf(file, "wall time: %.3f s, %.1f%% of it in parallel", (double)wall_ns / 1e9,
            100 * ratio(parallel_ns, wall_ns));
    if (parallel_ns)
        fprintf(file, ", with %.1f threads busy", ratio(now.busy_ns - then->busy_ns, parallel_ns));
    fprintf(file,
            "\nthreads: %u, islands: %zu, shared rounds: %" PRIu64 ", shared windows: %" PRIu64
            "\n",
            tac_sim_threads(self->sim), now.islands, now.shared_rounds - then->shared_rounds,
            now.shared_windows - then->shared_windows);
}

/* The costliest first. */
static bool rank_by_cost(const tac__bench *bench, tac__sort_list *ranking) {
    for (size_t i = 0; i < bench->models.count; i++) {
        tac__model *model = bench->models.items[i];
        tac_profile own = tac_model_profile(tac__self_of(model));
        if (own.calls &&
            !tac__vector_push(NULL, ranking, (tac__sort_item){UINT64_MAX - own.ns, model}))
            return false;
    }
    return tac__sort(NULL, ranking);
}

tac_status tac_profile_print(const tac_sim *sim, FILE *file) {
    const profiler *self = profiler_of(&sim->bench);
    if (!self)
        return tac__report(tac__model_of(sim), TAC_ERR_STATE,
                           "there is no profile: call tac_profile_start() before the run");
    uint64_t wall_ns = self->accounts ? uv_hrtime() - self->start_ns : 0;
    tac__sort_list ranking = {0};
    bool fits = rank_by_cost(&sim->bench, &ranking);
    if (fits) {
        print_table(file, &ranking);
        print_parallelism(file, self, wall_ns);
    }
    tac__vector_free(NULL, &ranking);
    return fits ? TAC_OK : tac__report_memory(tac__model_of(sim));
}
