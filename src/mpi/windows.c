/* The executor's windows, with ranks for shards. Between two of them the ranks meet, in one
 * exchange that carries their mail, their records and how far each has come. */
#include "model/envelope.h"
#include "mpi/partition.h"

typedef struct {
    tac__stamp frontier;  /* which counts the mail that it is sending */
    tac_time leader_next; /* of rank 0: its next instant; of another, its first mail for rank 0 */
    tac_time furthest, stopped_at;
    tac__stamp first_record, failed_at;
    uint32_t culprit;
    tac__load load;
    bool has_failed, wants_halt, wants_change;
} report;

static_assert(sizeof(report) <= TAC__NOTE_BYTES, "it fits in a header");

static report own_report(tac__partition *self, const tac__progress *made) {
    tac__arrival_times mail = tac__mail_load(self);
    return (report){
        .frontier = tac__earlier(made->frontier, mail.anywhere),
        .leader_next = self->ranks.rank == 0 ? made->frontier.time : mail.on_first_rank,
        .furthest = made->furthest,
        .stopped_at = made->stopped_at,
        .first_record = tac__first_unsent_record(self),
        .failed_at = made->failure ? made->failure->stamp : TAC__NEVER,
        .culprit = made->failure ? made->failure->model : 0,
        .has_failed = made->failure != NULL,
        .wants_halt = made->wants_halt,
        .wants_change = made->wants_change,
        .load = self->window.load,
    };
}

/* Returns whether the first failure is now the other's. */
static bool add_report(report *all, const report *other) {
    all->frontier = tac__earlier(all->frontier, other->frontier);
    all->leader_next = TAC__MIN(all->leader_next, other->leader_next);
    all->furthest = TAC__MAX(all->furthest, other->furthest);
    all->stopped_at = TAC__MIN(all->stopped_at, other->stopped_at);
    all->first_record = tac__earlier(all->first_record, other->first_record);
    all->wants_halt |= other->wants_halt;
    all->wants_change |= other->wants_change;
    all->load.fill = TAC__MAX(all->load.fill, other->load.fill);
    all->load.was_cut_short |= other->load.was_cut_short;
    if (!other->has_failed ||
        (all->has_failed &&
         !tac__turn_precedes(other->failed_at, other->culprit, all->failed_at, all->culprit)))
        return false;
    all->has_failed = true;
    all->failed_at = other->failed_at;
    all->culprit = other->culprit;
    return true;
}

static report combine_reports(tac__partition *self, const tac__failure *own) {
    tac_mpi *mpi = self->mpi;
    report all = tac__mpi_note(mpi, 0, report);
    unsigned first_to_fail = 0;
    for (unsigned i = 1; i < mpi->size; i++)
        if (add_report(&all, &tac__mpi_note(mpi, i, report)))
            first_to_fail = i;
    if (all.has_failed) {
        self->failure = (tac__failure){all.failed_at, all.culprit, {0}};
        if (own && first_to_fail == mpi->rank)
            self->failure.error = own->error;
        tac__mpi_agree(mpi, TAC__MEETING, &self->failure.error);
    }
    return all;
}

static void give_up(tac__partition *self, tac__progress *made) {
    self->failure = (tac__failure){{made->furthest, 0}, .error = self->mpi->breakdown};
    self->first_record = TAC__NEVER;
    made->failure = &self->failure;
    made->frontier = TAC__NEVER;
}

static void meet(tac__partition *self, tac__progress *made, bool is_last) {
    *made = tac__sim_progress(self->sim, is_last);
    self->ranks.gathered = TAC__GATHERED_NOTHING;
    tac__discard_held_events(&self->sim->bench.host);
    report own = own_report(self, made);
    uint64_t start = uv_hrtime();
    tac_status status = tac__mpi_exchange(
        self->mpi, (tac__exchange_plan){TAC__MEETING, .note = &own, .note_size = sizeof own,
                                        .calls = self->calls});
    uint64_t elapsed = uv_hrtime() - start;
    self->meeting_ns = TAC__MIN(self->meeting_ns, elapsed);
    if (self->mpi->breakdown.status) {
        give_up(self, made);
        return;
    }
    bool fits = tac__records_unload(self, status) && tac__mail_unload(self);
    report all = combine_reports(self, made->failure);
    if (!fits)
        tac__partition_fail_for_memory(self);
    if (self->window.is_open && all.frontier.time < self->window.limit)
        tac__adjust_lead(&self->rule, all.frontier.time - self->window.start, all.load);
    self->window.is_open = false;
    self->leader_next = all.leader_next;
    self->first_record = all.first_record;
    *made = (tac__progress){all.frontier,   all.furthest,   all.has_failed ? &self->failure : NULL,
                            all.stopped_at, all.wants_halt, all.wants_change};
}

static void run_window(tac__partition *self, tac_time start, tac_time limit) {
    tac_time horizon =
        tac__horizon(&self->rule, start, limit, self->ranks.rank == 0, self->leader_next);
    self->window.start = start;
    self->window.limit = limit;
    self->window.load = tac__sim_advance(self->sim, horizon, self->meeting_ns);
    self->window.is_open = true;
}

void tac__run_on_ranks(tac__peers *peers, tac_time limit, tac__progress *made) {
    tac__partition *self = tac__partition_with(peers);
    for (bool has_begun = false;; has_begun = true) {
        meet(self, made, false);
        tac__stamp end = tac__end_of_run(made, limit, has_begun);
        bool is_over = !tac__is_before(made->frontier, end);
        tac__release_on_ranks(self, is_over ? end : made->frontier, is_over);
        if (is_over)
            break;
        run_window(self, made->frontier.time, end.time);
    }
    meet(self, made, true);
}
