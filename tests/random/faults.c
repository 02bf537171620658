/* The faults of a random bench: choosing them, telling the engine, and the textbook's own. */
#include "queue/dice.h"
#include "random/bench.h"
#include "random/uniform.h"
#include "random/world.h"

#include <inttypes.h>
#include <stdio.h>

#define UNIT TAC__BY_RESOLUTION("s", "ms", "us", "ns", "ps", "fs")

typedef struct {
    char text[64];
} EndPath;

static EndPath path_of(const Plan *plan, End end) {
    EndPath path = {"a sink"};
    if (!is_sink(end.port))
        snprintf(path.text, sizeof path.text, "%s.%s", plan_path(plan, end.model).text,
                 port_name(end.port));
    return path;
}

static bool is_same(End a, End b) {
    return is_sink(a.port) ? is_sink(b.port) : a.model == b.model && a.port == b.port;
}

/* A replier is at either end of its wires. An output names only those that leave it. */
static bool is_on(const Fault *fault, const Wire *wire) {
    if (fault->names_from && fault->names_to)
        return is_same(fault->from, wire->from) && is_same(fault->to, wire->to);
    End named = fault->names_from ? fault->from : fault->to;
    return is_same(named, wire->from) || (is_same(named, wire->to) && !is_output(named.port));
}

static bool is_possible(const Plan *plan, const Fault *fault) {
    for (const Wire *wire = plan->wires; wire != plan->wires + plan->wire_count; wire++) {
        Port to = wire->to.port;
        if (is_on(fault, wire) &&
            ((is_replier(to) && fault->kind != FREEZE) || (is_sink(to) && fault->kind == DELAY) ||
             (port_shape(to) != WORD && (fault->kind >= OVERRIDE || fault->is_selective))))
            return false;
    }
    return true;
}

static Fault random_fault(const Wire *wire, int64_t unit, uint64_t *dice) {
    Fault fault = {(FaultKind)roll_below(dice, FAULT_KINDS), .from = wire->from, .to = wire->to};
    fault.names_to = !is_sink(wire->to.port) && one_in(dice, 2);
    fault.names_from = !fault.names_to || is_output(wire->to.port) || one_in(dice, 2);
    fault.percent = 25 * (1 + (int)roll_below(dice, 4));
    fault.start = unit * (int64_t)roll_below(dice, 3);
    fault.end = fault.start + unit * (one_in(dice, 2) ? 1000 : 1 + (int64_t)roll_below(dice, 8));
    fault.delay = unit * (int64_t)roll_below(dice, 3);
    fault.jitter = one_in(dice, 3) ? unit : 0;
    fault.word = roll(dice);
    fault.bits = 1 + (int)roll_below(dice, 20);
    return fault;
}

void plan_faults(Plan *plan, int64_t unit, uint64_t *dice) {
    bool has_faults = (plan->features & WITH_FAULTS) && plan->wire_count;
    plan->fault_count = 0;
    const Wire *wire = NULL;
    Fault fault = {0};
    for (uint64_t left = has_faults ? roll_below(dice, MOST_FAULTS) : 0; left; left--) {
        /* Only a word that an override has put on the wire is likely to be met again. */
        const Fault last = fault;
        wire = last.kind == OVERRIDE ? wire : &plan->wires[roll_below(dice, plan->wire_count)];
        fault = random_fault(wire, unit, dice);
        fault.is_selective = last.kind == OVERRIDE && fault.kind != FREEZE;
        fault.wanted = last.word;
        if (is_possible(plan, &fault))
            plan->faults[plan->fault_count++] = fault;
    }
}

void bench_add_fault(Bench *bench, const Fault *fault) {
    static const char *const kinds[] = {"drop", "duplicate", "delay", "freeze", "override", "flip"};
    char own[112] = "";
    if (fault->kind == DELAY)
        snprintf(own, sizeof own, "by=%" PRId64 UNIT " jitter=%" PRId64 UNIT, fault->delay,
                 fault->jitter);
    if (fault->kind == OVERRIDE)
        snprintf(own, sizeof own, "value=%" PRIu64, fault->word);
    if (fault->kind == FLIP)
        snprintf(own, sizeof own, "bits=%d", fault->bits);
    if (fault->is_selective)
        snprintf(own + strlen(own), sizeof own - strlen(own), " if=%" PRIu64, fault->wanted);
    EndPath from = path_of(bench->plan, fault->from);
    EndPath to = path_of(bench->plan, fault->to);
    tac_add_fault(bench->sim, "%s %s%s%s p=%d%% from=%" PRId64 UNIT " until=%" PRId64 UNIT " %s",
                  kinds[fault->kind], fault->names_from ? from.text : "",
                  fault->names_from && fault->names_to ? " -> " : "",
                  fault->names_to ? to.text : "", fault->percent, fault->start, fault->end, own);
}

static tac__stream *stream_of(World *world, const Wire *wire) {
    const Plan *plan = world->plan;
    Tap *tap = &world->taps[wire - plan->wires];
    if (tap->has_stream)
        return &tap->stream;
    size_t twins = 0;
    for (const Wire *earlier = plan->wires; earlier != wire; earlier++)
        twins += is_same(earlier->from, wire->from) && is_same(earlier->to, wire->to);
    char name[160];
    snprintf(name, sizeof name, "%s->%s%s%.0zu", path_of(plan, wire->from).text,
             path_of(plan, wire->to).text, twins ? "#" : "", twins);
    tac__stream_stir(&tap->stream, plan->seed, 0, name);
    tap->has_stream = true;
    return &tap->stream;
}

static bool strikes(World *world, const Fault *fault, const Wire *wire, uint64_t word) {
    if (!is_on(fault, wire) || world->now.time < fault->start || world->now.time >= fault->end)
        return false;
    see(world, word == fault->wanted ? SAW_SELECTED : SAW_PASSED_OVER, fault->is_selective);
    if (fault->is_selective && word != fault->wanted)
        return false;
    return fault->percent == 100 ||
           tac__stream_unit(stream_of(world, wire)) < fault->percent / 100.0;
}

static uint64_t mask_of(int bits, tac__stream *stream) {
    uint64_t mask = 0;
    for (int highest = 64 - bits; highest < 64; highest++) {
        uint64_t bit = UINT64_C(1) << tac__stream_up_to(stream, (uint64_t)highest);
        mask |= mask & bit ? UINT64_C(1) << highest : bit;
    }
    return mask;
}

size_t world_disturb(World *world, const Wire *wire, uint64_t *word, int64_t *delay) {
    static const Sight sights[] = {SAW_DROPPED, SAW_DUPLICATED, SAW_DELAYED,
                                   SAW_FROZEN,  SAW_OVERRIDDEN, SAW_FLIPPED};
    const Plan *plan = world->plan;
    Tap *tap = &world->taps[wire - plan->wires];
    size_t copies = 1;
    for (const Fault *fault = plan->faults; fault != plan->faults + plan->fault_count; fault++) {
        if (!strikes(world, fault, wire, *word))
            continue;
        see(world, sights[fault->kind], true);
        see(world, SAW_FAULTY_SINK, is_sink(wire->to.port));
        see(world, SAW_FROZEN_REPLY, is_replier(wire->to.port) && tap->has_held);
        if (fault->kind == DROP)
            return 0;
        copies += fault->kind == DUPLICATE;
        if (fault->kind == DELAY)
            *delay += fault->delay;
        if (fault->kind == DELAY && fault->jitter)
            *delay += (int64_t)tac__stream_up_to(stream_of(world, wire), (uint64_t)fault->jitter);
        if (fault->kind == FREEZE && tap->has_held)
            *word = tap->held;
        if (fault->kind == OVERRIDE)
            *word = fault->word;
        if (fault->kind == FLIP)
            *word ^= mask_of(fault->bits, stream_of(world, wire));
    }
    see(world, SAW_GIVEN_A_LANE, *delay && !wire->latency);
    tap->held = *word;
    tap->has_held = true;
    return copies;
}
