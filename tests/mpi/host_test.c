/* Placing, memory, and what is refused. */
#include "ranks.h"

#include "mpi/partition.h"

#include <mpi.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <tactus/checkpoint.h>
#include <tactus/recording.h>
#include <tactus/tactus.h>
#include <tactus/trace.h>
#include <unistd.h>

typedef struct {
    int unknown;
} Secret;

typedef struct {
    const void *address;
} Bookmark;
TAC_PLAIN(Bookmark);

typedef struct {
    Bookmark bookmark;
    int visits;
} Diary;
TAC_STRUCT(Diary, (bookmark, Bookmark), visits);

typedef struct {
    TAC_INPUT(int) in;
    TAC_OUTPUT(int) out;
    TAC_INPUT(Secret) listen;
    TAC_OUTPUT(Secret) whisper;
    int total;
} Cell;

TAC_HANDLER(Cell, in, int left) {
    self->total += left;
    if (left > 0)
        tac_send(&self->out, left - 1);
}

TAC_HANDLER(Cell, listen, Secret secret) {
    self->total += secret.unknown;
}

TAC_MODEL(Cell, TAC_PORTS(in, out, listen, whisper), TAC_STATE(total));

typedef struct {
    Diary diary;
} Writer;

TAC_INIT(Writer) {
    self->diary = (Diary){{self}, 1};
}

TAC_MODEL(Writer, TAC_STATE((diary, Diary)));

/* Its list is wherever `count` says that there is one. */
typedef struct {
    TAC_INPUT(int) in;
    tac_counter calls;
    size_t count;
    int *items;
} Hoarder;

TAC_HANDLER(Hoarder, in, int item) {
    tac_counter_add(&self->calls, 1);
    int *items = realloc(self->items, (self->count + 1) * sizeof *items);
    assert_non_null(items);
    self->items = items;
    self->items[self->count++] = item;
}

TAC_SAVE(Hoarder) {
    tac_save_list(archive, "items", int, self->items, self->count);
}

TAC_LOAD(Hoarder) {
    tac_load_list(archive, "items", int, &self->items, &self->count);
}

TAC_DROP(Hoarder) {
    free(self->items);
}

TAC_MODEL(Hoarder, TAC_PORTS(in), TAC_STATE((calls, tac_counter), count));

typedef struct {
    int64_t listed, unlisted;
} Forgetful;

TAC_MODEL(Forgetful, TAC_STATE(listed));

enum { FEW = 8, MANY = 20000 };

static tac_sim *sim;
static Cell *cells[MANY];

static int free_sim(void **fixture) {
    (void)fixture;
    tac_sim_free(sim);
    sim = NULL;
    return 0;
}

static void build_ring(size_t count, tac_duration latency) {
    free_sim(NULL);
    sim = tac_sim_new(&(tac_config){.threads = 1});
    tac_mpi_attach(job, sim);
    for (size_t i = 0; i < count; i++)
        cells[i] = tac_add(sim, Cell, TAC_INDEXED("cell", i));
    for (size_t i = 0; i < count; i++)
        tac_set_latency(tac_connect(&cells[i]->out, &cells[(i + 1) % count]->in), latency);
}

#define assert_not_started(status, cause) assert_refused(sim, tac_start(sim), status, cause)

TEST(neighbours_are_dealt_together_in_equal_shares) {
    build_ring(12, 1);
    assert_done(sim, tac_start(sim));
    for (size_t i = 0; i < 12; i++)
        assert_int_equal(tac_mpi_rank_of(cells[i]), i * tac_mpi_size(job) / 12);
}

TEST(a_hint_places_a_model) {
    build_ring(FEW, 1);
    for (size_t i = 0; i < FEW; i++)
        tac_mpi_place(cells[i], FEW - 1 - i, FEW);
    assert_done(sim, tac_start(sim));
    for (size_t i = 0; i < FEW; i++)
        assert_int_equal(tac_mpi_rank_of(cells[i]), (FEW - 1 - i) * tac_mpi_size(job) / FEW);
    assert_refused(sim, tac_mpi_place(cells[0], 0, 1), TAC_ERR_STATE, "after the first step");
    build_ring(FEW, 1);
    assert_refused(sim, tac_mpi_place(cells[0], 2, 2), TAC_ERR_RANGE, "in part 2 of 2");
}

TEST(a_bench_that_is_built_in_a_file_runs_and_is_gathered) {
    build_ring(MANY, 1);
    for (size_t i = 0; i < MANY; i++)
        tac_schedule(&cells[i]->in, tac_at(1), 3);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    for (size_t i = 0; i < MANY; i++)
        assert_int_equal(cells[i]->total, tac_mpi_rank_of(cells[i]) == tac_mpi_rank(job) ? 6 : 0);
    assert_done(sim, tac_mpi_gather(sim));
    for (size_t i = 0; i < MANY; i++)
        assert_int_equal(cells[i]->total, 6);
}

TEST(what_hooks_save_is_gathered_whole_or_not_at_all) {
    build_ring(FEW, 1);
    Hoarder *hoarder = tac_add(sim, Hoarder, "hoarder");
    for (int i = 0; i < 3; i++) {
        assert_done(sim, tac_process(&hoarder->in, 10 + i));
        tac_results_free(tac_results_new(sim));
        assert_int_equal(hoarder->calls.count, i + 1);
        assert_int_equal(hoarder->count, tac_mpi_rank_of(hoarder) == tac_mpi_rank(job) ? i + 1 : i);
        assert_done(sim, tac_mpi_gather(sim));
        assert_int_equal(hoarder->count, i + 1);
        assert_int_equal(hoarder->items[i], 10 + i);
    }
}

TEST(mail_that_is_larger_than_a_piece_arrives_whole) {
    int usual = job->piece_size;
    job->piece_size = 100;
    build_ring(FEW, 1);
    for (size_t i = 0; i < FEW; i++)
        for (size_t k = 0; k <= 10 * i; k++)
            tac_schedule(&cells[i]->in, tac_at(1), 2);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_done(sim, tac_mpi_gather(sim));
    job->piece_size = usual;
    for (size_t i = 0; i < FEW; i++)
        assert_int_equal(cells[i]->total, 2 * (10 * i + 1) + 10 * ((i + FEW - 1) % FEW) + 1);
}

/* Keys and periods, as well as models, are in the file of a bench of this size. */
static void build_counters(Hoarder **hoarders, tac_key *keys) {
    build_ring(0, 1);
    for (size_t i = 0; i < MANY; i++) {
        hoarders[i] = tac_add(sim, Hoarder, TAC_INDEXED("hoarder", i));
        tac_schedule_keyed(&keys[i], &hoarders[i]->in, tac_every(2), (int)i);
    }
}

TEST(a_bench_that_is_built_in_a_file_keeps_its_keys_and_is_saved) {
    static Hoarder *hoarders[MANY];
    static tac_key keys[MANY];
    uint64_t id = tac_mpi_rank(job) == 0 ? (uint64_t)getpid() : 0;
    tac_mpi_max(job, &id);
    tac__name path = tac__indexed("large", id);

    build_counters(hoarders, keys);
    assert_int_equal(tac_run_until(sim, 3), TAC_DEADLINE);
    assert_true(tac_cancel(sim, keys[MANY - 1]));
    assert_done(sim, tac_save(sim, path.text));
    build_counters(hoarders, keys);
    assert_done(sim, tac_restore(sim, path.text));
    remove(path.text);
    assert_int_equal(tac_run_until(sim, 4), TAC_DEADLINE);
    assert_done(sim, tac_mpi_gather(sim));
    for (size_t i = 0; i < MANY; i++) {
        assert_int_equal(hoarders[i]->count, i == MANY - 1 ? 1 : 2);
        assert_int_equal(hoarders[i]->items[0], i);
    }
}

TEST(the_last_representable_time_is_reached) {
    build_ring(FEW, TAC_TIME_MAX - 1);
    tac_schedule(&cells[FEW - 1]->in, tac_at(1), 1);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(tac_now(sim), TAC_TIME_MAX);
}

TEST(what_needs_one_process_is_refused) {
    build_ring(FEW, 1);
    assert_refused(sim, tac_mpi_attach(job, sim), TAC_ERR_STATE, "before anything else");
    build_ring(FEW, 1);
    assert_done(sim, tac_start(sim));
    assert_refused(sim, tac_set_tick(sim, 1), TAC_ERR_STATE, "no real time or outside input");
    assert_null(tac_injector_open(sim));
    assert_refused(sim, tac_record(sim, "never.rec"), TAC_ERR_STATE, "on MPI ranks");
    assert_done(sim, tac_record_finish(sim));
    assert_refused(sim, tac_replay(sim, "/dev/null", 0, NULL), TAC_ERR_STATE, "on MPI ranks");
    assert_refused(sim, tac_save(sim, "nowhere/never"), TAC_ERR_TYPE, "listen");
}

static int pretended_ranks;

/* MPI's profiling interface lets a program stand in for any of its functions. */
int MPI_Comm_size(MPI_Comm comm, int *size) {
    *size = pretended_ranks;
    return pretended_ranks ? MPI_SUCCESS : PMPI_Comm_size(comm, size);
}

TEST(too_many_ranks_are_refused) {
    tac_error error;
    pretended_ranks = TAC_RANKS_MAX + 1;
    assert_null(tac_mpi_open(&error));
    pretended_ranks = 0;
    assert_int_equal(error.status, TAC_ERR_LIMIT);
    assert_string_equal(error.message, "a job has at most 65000 ranks");
}

TEST(a_mistake_of_one_rank_is_everybodys) {
    build_ring(FEW, 1);
    if (is_last_rank())
        tac_fail(sim, "no table");
    assert_not_started(TAC_ERR_MODEL, "no table");
}

/* The rest need several ranks. */

TEST(a_bench_that_cannot_be_split_is_refused) {
    build_ring(FEW, 0);
    assert_not_started(TAC_ERR_PORT, "all its 8 models are joined by queries or by connections "
                                     "with no latency, such as from cell[0].out to cell[1].in");
    build_ring(1, 1);
    assert_not_started(TAC_ERR_PORT, "fewer than two models");
    build_ring(FEW, 1);
    tac_connect(&cells[2]->out, &cells[5]->in);
    tac_mpi_place(cells[2], 0, 2);
    tac_mpi_place(cells[5], 1, 2);
    assert_not_started(TAC_ERR_PORT, "cannot place cell[2] on rank 0 and cell[5] on rank");
}

typedef struct {
    tac_stopper stopper;
} Guard;

TAC_MODEL(Guard, TAC_PORTS(stopper));

static void add_guards(size_t count) {
    for (size_t i = 0; i < count; i++)
        tac_add(sim, Guard, TAC_INDEXED("guard", i));
}

TEST(a_bench_with_a_stopper_in_every_island_is_refused) {
    build_ring(0, 1);
    add_guards(3);
    assert_not_started(TAC_ERR_PORT, "all its 3 islands have one, such as that of guard[2]");
}

TEST(stoppers_count_towards_the_share_of_the_first_rank) {
    size_t ranks = tac_mpi_size(job);
    for (size_t guards = 3; guards <= 15; guards += 6) {
        size_t left_for_first = guards < 6 ? 6 - guards : 0;
        build_ring(6 * (ranks - 1) + left_for_first, 1);
        add_guards(guards);
        assert_done(sim, tac_start(sim));
        size_t counts[2] = {0};
        for (size_t i = 0; i < tac_model_count(sim); i++) {
            counts[0] += tac_mpi_rank_of(tac_model_at(sim, i)) == 0;
            counts[1] += tac_mpi_rank_of(tac_model_at(sim, i)) == ranks - 1;
        }
        assert_int_equal(counts[0], guards + left_for_first);
        assert_int_equal(counts[1], 6);
    }
}

TEST(only_a_cut_connection_needs_a_described_type) {
    build_ring(FEW, 1);
    tac_set_latency(tac_connect(&cells[0]->whisper, &cells[1]->listen), 1);
    assert_done(sim, tac_start(sim));
    build_ring(FEW, 1);
    tac_set_latency(tac_connect(&cells[0]->whisper, &cells[4]->listen), 1);
    tac_mpi_place(cells[0], 0, 2);
    tac_mpi_place(cells[4], 1, 2);
    assert_not_started(TAC_ERR_TYPE, "from cell[0].whisper to cell[4].listen goes from rank 0");
}

TEST(a_model_that_is_not_described_in_full_is_not_gathered) {
    build_ring(FEW, 1);
    tac_add(sim, Writer, "writer");
    assert_done(sim, tac_start(sim));
    assert_refused(sim, tac_mpi_gather(sim), TAC_ERR_TYPE,
                   "writer.diary: Bookmark is only TAC_PLAIN");
    build_ring(FEW, 1);
    tac_add(sim, Forgetful, "forgetful");
    assert_done(sim, tac_start(sim));
    assert_refused(sim, tac_mpi_gather(sim), TAC_ERR_TYPE, "not described, at byte 8");
    assert_int_equal(tac_run(sim), TAC_IDLE);
}

typedef struct {
    TAC_INPUT(int) buttons[2];
} Panel;

TAC_ARRAY_HANDLER(Panel, buttons, size_t button, int presses) {
    tac_log(self, TAC_LOG_DEBUG, "%d presses of %zu", presses, button);
}

TAC_MODEL(Panel, TAC_PORTS(buttons));

TAC_MAP(add_tag, int, value, int) {
    return value + (int)tag;
}

TEST(different_benches_are_refused) {
    build_ring(FEW + is_last_rank(), 1);
    assert_not_started(TAC_ERR_STATE, "have built different benches: 8 models against 9");
    build_ring(FEW, 1 + is_last_rank());
    assert_not_started(TAC_ERR_STATE, "latencies");
    build_ring(FEW, 1);
    tac_add(sim, Cell, is_last_rank() ? "this" : "that");
    assert_not_started(TAC_ERR_STATE, "the names");
    build_ring(FEW, 1);
    cells[3]->total = is_last_rank();
    assert_not_started(TAC_ERR_STATE, "the state that their models start with");
    build_ring(FEW, 1);
    tac_schedule(&cells[0]->in, tac_at(1 + is_last_rank()), 1);
    assert_not_started(TAC_ERR_STATE, "their first events");
    build_ring(FEW, 1);
    tac_schedule(&cells[0]->in, tac_at(1), is_last_rank());
    assert_not_started(TAC_ERR_STATE, "their first events");
    build_ring(FEW, 1);
    tac_schedule(&cells[0]->in, tac_repeat(tac_at(1), 1 + is_last_rank()), 0);
    assert_not_started(TAC_ERR_STATE, "their first events");
    build_ring(FEW, 1);
    tac_schedule(&tac_add(sim, Panel, "panel")->buttons[is_last_rank()], tac_at(1), 0);
    assert_not_started(TAC_ERR_STATE, "their first events");
    build_ring(FEW, 1);
    tac_set_tag(tac_connect_via(&cells[0]->out, add_tag, &cells[0]->in), is_last_rank());
    assert_not_started(TAC_ERR_STATE, "converters");
    build_ring(FEW, 1);
    tac_mpi_place(cells[0], is_last_rank(), 2);
    assert_not_started(TAC_ERR_STATE, "placing");
}

typedef struct {
    int count;
} Tally;

TAC_MODEL(Tally, TAC_STATE(count));

static Tally *build_tallies(void) {
    build_ring(0, 1);
    tac_add(sim, Tally, "first");
    return tac_add(sim, Tally, "last");
}

TEST(different_checkpoints_are_refused) {
    tac_bytes checkpoints[2];
    for (int i = 0; i < 2; i++) {
        build_tallies()->count = i;
        checkpoints[i] = saved(sim);
    }
    build_tallies();
    assert_refused(sim, restore(sim, checkpoints[is_last_rank()]), TAC_ERR_STATE,
                   "have different checkpoints");
    assert_done(sim, restore(sim, checkpoints[0]));
    tac_bytes_release(&checkpoints[0]);
    tac_bytes_release(&checkpoints[1]);
}

TEST(a_file_that_one_rank_cannot_use_is_refused_on_all) {
    build_tallies();
    assert_refused(sim, tac_check_savable(sim, "nowhere/never"), TAC_ERR_IO, "no such file");
    assert_refused(sim, tac_restore(sim, is_last_rank() ? "nowhere/never" : __FILE__), TAC_ERR_IO,
                   "no such file");
    assert_refused(sim, tac_trace_start(sim, "nowhere/never.csv", NULL), TAC_ERR_IO,
                   "no such file");
}

TEST(a_gather_for_the_first_rank_spares_the_others) {
    build_ring(FEW, 1);
    tac_schedule(&cells[0]->in, tac_at(1), FEW);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_done(sim, tac__gather_on_first_rank(sim, TAC__GATHERED_STATES));
    for (int i = 0; i < FEW; i++) {
        bool has_it = tac_mpi_rank(job) == 0 || tac_mpi_rank(job) == tac_mpi_rank_of(cells[i]);
        assert_int_equal(cells[i]->total, has_it ? FEW - i : 0);
    }
}

static void count_swept_lines(const tac_log_line *line, void *count) {
    (void)line;
    *(size_t *)count +=
        !atomic_load(&tac__partition_of(tac__ranks_attached(&sim->bench))->spill.is_paused);
}

/* Or else rank 0 would end up with every model that has logged in its memory. */
TEST(the_file_is_swept_while_the_log_reads_it) {
    size_t count = 0;
    build_ring(MANY, 1);
    tac_set_logger(sim, TAC_LOG_DEBUG, count_swept_lines, &count);
    Panel *panel = tac_add(sim, Panel, "panel");
    tac_schedule(&panel->buttons[0], tac_every(1), 1);
    assert_int_equal(tac_run_until(sim, FEW), TAC_DEADLINE);
    assert_int_equal(count, tac_mpi_rank(job) == 0 ? FEW : 0);
}

TEST(a_large_bench_needs_somewhere_to_be_built) {
    setenv("TMPDIR", "nowhere", true);
    build_ring(MANY, 1);
    unsetenv("TMPDIR");
    assert_not_started(TAC_ERR_IO, "a temporary file under nowhere (see TMPDIR)");
}

TEST(a_limit_on_addresses_is_named) {
    struct rlimit usual;
    getrlimit(RLIMIT_AS, &usual);
    char pages[32] = "";
    FILE *figures = fopen("/proc/self/statm", "r");
    assert_non_null(fgets(pages, sizeof pages, figures));
    fclose(figures);
    rlim_t used = strtoul(pages, NULL, 10) * (rlim_t)getpagesize();
    setrlimit(RLIMIT_AS, &(struct rlimit){used + ((rlim_t)8 << 30), usual.rlim_max});
    build_ring(MANY, 1);
    setrlimit(RLIMIT_AS, &usual);
    assert_not_started(TAC_ERR_IO, "cannot reserve 512 GiB of addresses (see ulimit -v)");
}

TEST(a_bench_of_over_512_gib_is_refused) {
    build_ring(FEW, 1);
    assert_null(tac__arena_take(sim->bench.model_arena, ((size_t)512 << 30) + 1, 1));
    tac__report_memory(tac__model_of(sim));
    assert_not_started(TAC_ERR_LIMIT, "is at most 512 GiB");
}

#define CASE(name) cmocka_unit_test_teardown(name, free_sim)

int run_host_tests(void) {
    const struct CMUnitTest on_any[] = {
        CASE(neighbours_are_dealt_together_in_equal_shares),
        CASE(a_hint_places_a_model),
        CASE(a_bench_that_is_built_in_a_file_runs_and_is_gathered),
        CASE(what_hooks_save_is_gathered_whole_or_not_at_all),
        CASE(mail_that_is_larger_than_a_piece_arrives_whole),
        CASE(a_bench_that_is_built_in_a_file_keeps_its_keys_and_is_saved),
        CASE(the_last_representable_time_is_reached),
        CASE(what_needs_one_process_is_refused),
        CASE(too_many_ranks_are_refused),
        CASE(a_mistake_of_one_rank_is_everybodys),
    };
    const struct CMUnitTest on_several[] = {
        CASE(a_bench_that_cannot_be_split_is_refused),
        CASE(a_bench_with_a_stopper_in_every_island_is_refused),
        CASE(stoppers_count_towards_the_share_of_the_first_rank),
        CASE(only_a_cut_connection_needs_a_described_type),
        CASE(a_model_that_is_not_described_in_full_is_not_gathered),
        CASE(different_benches_are_refused),
        CASE(different_checkpoints_are_refused),
        CASE(a_file_that_one_rank_cannot_use_is_refused_on_all),
        CASE(a_gather_for_the_first_rank_spares_the_others),
        CASE(the_file_is_swept_while_the_log_reads_it),
        CASE(a_large_bench_needs_somewhere_to_be_built),
        CASE(a_limit_on_addresses_is_named),
        CASE(a_bench_of_over_512_gib_is_refused),
    };
    return cmocka_run_group_tests(on_any, NULL, NULL) ||
           (tac_mpi_size(job) > 1 && cmocka_run_group_tests(on_several, NULL, NULL));
}
