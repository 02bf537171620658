/* What a CAN bus keeps to itself. */
#ifndef TACTUS_PARTS_CAN_WIRE_H
#define TACTUS_PARTS_CAN_WIRE_H

#include "base/resolution.h"

#include <tactus/archive.h>
#include <tactus/can.h>
#include <tactus/list.h>

typedef struct {
    tac_time queued;
    uint32_t rank;
    tac_can_frame frame;
} tac__can_entry;
TAC_STRUCT(tac__can_entry, (queued, tac_time), rank, (frame, tac_can_frame));
TAC_LIST(tac__can_entries, tac__can_entry);

TAC_STRUCT(tac_can_filter, id, mask, is_extended);
TAC_LIST(tac__can_filters, tac_can_filter);

typedef struct {
    tac__can_entries waiting; /* in the order in which they are to go, after any on the wire */
    tac_can_status status;
    tac_time suspended_until;
    uint64_t recovered_at; /* in the wire's `lulls`; 0 unless it is recovering */
    unsigned disturbances;
} tac__can_controller;

typedef struct {
    tac__can_controller controller;
    tac_tally response;
    tac_counter dropped;
    tac__can_filters filters;
    bool keeps_order;
} tac__can_node;

typedef enum { TAC__CAN_SUCCESS, TAC__CAN_CORRUPTED, TAC__CAN_UNACKNOWLEDGED } tac__can_outcome;

/* The attempt that is on the wire, or was last. */
typedef struct {
    uint64_t number; /* the `end` of any other is stale */
    uint64_t sender;
    tac_time start;
    tac__can_outcome outcome;
    bool is_under_way;
    uint64_t nodes_off;
    /* Runs of 11 recessive bits, which are counted while a node is off, up to `idle_since`. */
    uint64_t lulls;
    tac_time idle_since;
} tac__can_attempt;

typedef struct tac__can_wire {
    tac__can_attempt attempt;
    size_t count;
    tac__can_node nodes[];
} tac__can_wire;

static inline tac_duration tac__can_bit_times(const tac_can_bus *bus, double bits) {
    return TAC_SECONDS(bits / bus->bit_rate);
}

/* The host may change these during a run, so they are checked wherever they are used. */
static inline bool tac__can_check_rates(const tac_can_bus *bus) {
    if (!(bus->bit_rate >= 1))
        tac_fail(bus, "bit_rate is at least 1 bit a second, not %g", bus->bit_rate);
    else if (bus->bit_rate > (double)TAC_SECONDS(1))
        tac_fail(bus, "a bit_rate of %g is over 1 bit in each unit of time: %s", bus->bit_rate,
                 tac__advise_resolution(1 / bus->bit_rate));
    else if (!(bus->data_rate >= 1))
        tac_fail(bus, "data_rate is at least 1 bit a second, not %g", bus->data_rate);
    else if (!(bus->bit_error_rate >= 0 && bus->bit_error_rate <= 1))
        tac_fail(bus, "bit_error_rate is a probability, from 0 to 1");
    else
        return true;
    return false;
}

/* In can_errors.c. The first two count the end of an attempt. */
void tac__can_count_error(tac_can_bus *bus);
void tac__can_count_success(tac_can_bus *bus, size_t node, bool is_sender);
void tac__can_count_lulls(tac_can_bus *bus);
void tac__can_start_recovery(tac_can_bus *bus, size_t node);
void tac__can_check_recovery(tac_can_bus *bus, size_t node);

/* In can_nodes.c. */
void tac__can_wire_build(tac_can_bus *bus);
void tac__can_wire_save(const tac_can_bus *bus, tac_archive *archive);
void tac__can_wire_load(tac_can_bus *bus, const tac_can_bus *built, tac_archive *archive);
void tac__can_wire_free(tac__can_wire *wire);

#endif
