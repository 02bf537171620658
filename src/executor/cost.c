/* Deciding which rounds to share. Nothing here can change a result, only how soon it comes.
 *
 * A round is taken to cost what others of its shape did. Now and then one is timed as it runs
 * inline. If it proves costly, the rest of it is shared, and so are later ones for as long as that
 * is measured to be faster.
 */
#include "executor/share.h"

#include "model/event.h"

enum {
    LEAST_MESSAGE_NS = 150, /* grouping and committing cost up to a third of this */
    BYTES_PER_NS = 4,       /* and a payload must cross to another core and back */
    LEAST_ROUND_NS = 12000, /* offering a round takes a few microseconds */
    CONVINCING_NS = 40000,  /* a shorter stretch may be one page fault or interrupt */
    BEYOND_DOUBT_NS = 4000, /* a message that costs this much is not just missing the cache */
    REST_MESSAGES = 8192,   /* between two timings of a cheap shape */
    MOST_AT_ONCE = 16384,   /* bounds the memory for sharing, and the cost of a wrong guess */
    FIRST_CHECK = 16,       /* shared rounds, after which one is timed inline again */
    STRIKES = 3,            /* losses in a row, after which a shape is no longer shared */
    MOST_FAILURES = 4,
    PROBES = 4, /* in the hash table of shapes */
};

void tac__sharing_note_pace(tac__shard *shard, uint64_t ns_per_message) {
    bool is_costly =
        ns_per_message >= LEAST_MESSAGE_NS / 2 || shard->executor->sim.config.always_share;
    bool has_turned_costly = is_costly && shard->share_from == TAC__SMALL_ROUND;
    shard->share_from = is_costly ? 2 : TAC__SMALL_ROUND;
    for (size_t i = 0; has_turned_costly && shard->sharing && i < TAC__ROUND_SHAPES; i++)
        if (!shard->sharing->shapes[i].failures)
            shard->sharing->shapes[i].rest = 0;
}

static tac__round_shape *shape_of(tac__sharing *sharing, const tac__envelope *round, size_t count) {
    const tac__port *to = tac__is_event(round->to) ? ((const tac__event *)round->to)->inner.to
                                                   : tac__past_tag(round->to);
    unsigned size_class = (unsigned)__builtin_clzll(count) / 2; /* by powers of four */
    uintptr_t tag = (uintptr_t)to->info << 6 | size_class;
    size_t home = tag * TAC__GOLDEN_RATIO >> 32;
    tac__round_shape *shape = NULL;
    for (size_t i = 0; i < PROBES; i++) {
        shape = &sharing->shapes[(home + i) % TAC__ROUND_SHAPES];
        if (shape->tag == tag)
            return shape;
        if (!shape->tag)
            break;
    }
    *shape = (tac__round_shape){.tag = tag,
                                .least_ns = LEAST_MESSAGE_NS + to->info->value.size / BYTES_PER_NS,
                                .next_check = FIRST_CHECK};
    return shape;
}

static bool is_costly(const tac__round_shape *shape, uint64_t elapsed_ns, size_t messages,
                      uint64_t least_ns) {
    return elapsed_ns >= least_ns && elapsed_ns >= messages * shape->least_ns;
}

/* Runs growing stretches inline until one proves costly. Returns how many messages it ran. */
static size_t time_inline(tac__shard *shard, tac__round_shape *shape, const tac__envelope *round,
                          size_t count) {
    uint64_t start = uv_hrtime();
    uint64_t now = start;
    size_t done = 0;
    size_t stretch = shape->timings_due ? count : 1;
    do {
        uint64_t before = now;
        stretch = TAC__MIN(stretch, count - done);
        tac__deliver_inline(&shard->outbox, round + done, round + done + stretch);
        done += stretch;
        now = uv_hrtime();
        shape->is_shared = done < count && is_costly(shape, now - before, stretch, CONVINCING_NS);
        stretch *= 4;
    } while (done < count && !shape->is_shared);
    shape->inline_ns = (double)(now - start) / (double)done;
    if (shape->timings_due > 0)
        shape->timings_due--;
    if (shape->timings_due > 0)
        return done;
    if (is_costly(shape, now - start, done, LEAST_ROUND_NS))
        shape->is_shared = true;
    shape->rest = shape->is_shared ? 0 : REST_MESSAGES;
    return done;
}

/* Sharing itself makes handlers miss the cache, and so look worth sharing. A win is therefore
 * checked, ever more rarely, against the same rounds run inline. The wider the margin over the
 * least cost, the less urgent that is. */
static void note_win(tac__round_shape *shape, bool is_beyond_doubt) {
    double margin = TAC__MAX(shape->inline_ns / (double)shape->least_ns, 1);
    shape->strikes = 0;
    if ((double)++shape->wins < (double)shape->next_check * margin * margin)
        return;
    shape->failures = 0;
    shape->next_check *= 8;
    shape->is_shared = is_beyond_doubt;
    shape->timings_due = is_beyond_doubt ? 0 : 2;
}

/* One bad round may be the fault of a sleeping worker. After several, it rests ever longer. */
static void note_loss(tac__round_shape *shape, size_t count) {
    if (++shape->strikes < STRIKES)
        return;
    shape->is_shared = false;
    shape->rest = (int64_t)count * ((1 << 3 * shape->failures) - 1);
    shape->failures = TAC__MIN(shape->failures + 1, MOST_FAILURES);
    shape->strikes = 0;
    shape->wins = 0;
    shape->next_check = FIRST_CHECK;
}

static void judge(tac__round_shape *shape, tac__timing timing, size_t count) {
    bool is_beyond_doubt = timing.busy_ns >= count * (BEYOND_DOUBT_NS + shape->least_ns);
    uint64_t alone_ns =
        is_beyond_doubt ? timing.busy_ns
                        : TAC__MIN(timing.busy_ns, (uint64_t)(shape->inline_ns * (double)count));
    if (!is_costly(shape, timing.busy_ns, count, LEAST_ROUND_NS / 2))
        shape->is_shared = false;
    else if (timing.wall_ns + timing.wall_ns / 8 < alone_ns)
        note_win(shape, is_beyond_doubt);
    else
        note_loss(shape, count);
}

/* Returns how many messages it ran. */
static size_t share_while_it_pays(tac__shard *shard, tac__round_shape *shape,
                                  const tac__envelope *first, size_t count) {
    size_t done = 0;
    while (shape->is_shared && count - done > 1) {
        size_t part = count - done < 2 * (size_t)MOST_AT_ONCE ? count - done : MOST_AT_ONCE;
        judge(shape, tac__deliver_shared(shard, first + done, part), part);
        done += part;
    }
    return done;
}

/* Where a round starts with a burst of messages to one input, it is likely to have more. */
static void deliver_bursts(tac__outbox *outbox, const tac__envelope *next,
                           const tac__envelope *end) {
    while (end - next > 1 && next[0].to == next[1].to) {
        const tac__port_info *info = next->to->info;
        if (!info->handler.receive_burst || info->receive != info->handler.receive)
            break;
        outbox->front.acting = next->to->model;
        next = info->handler.receive_burst(next->to->model, next, end);
    }
    tac__deliver_inline(outbox, next, end);
}

void tac__deliver_or_share(tac__shard *shard, const tac__envelope *round, size_t count) {
    tac__executor *executor = shard->executor;
    bool is_anyone_idle = atomic_load_explicit(&executor->running_shards, memory_order_relaxed) <
                          executor->sim.config.threads;
    tac__sharing *sharing =
        shard->may_share && (is_anyone_idle || executor->sim.config.always_share)
            ? tac__sharing_of(shard)
            : NULL;
    if (sharing && executor->sim.config.always_share) {
        tac__deliver_shared(shard, round, count);
        return;
    }
    tac__round_shape *shape = sharing ? shape_of(sharing, round, count) : NULL;
    size_t done = 0;
    if (shape && shape->rest > 0) {
        shape->rest -= (int64_t)count;
    } else if (shape) {
        if (!shape->is_shared)
            done = time_inline(shard, shape, round, count);
        done += share_while_it_pays(shard, shape, round + done, count - done);
    }
    deliver_bursts(&shard->outbox, round + done, round + count);
}
