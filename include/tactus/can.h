/** @file
 * A CAN bus, classic and FD, with the controllers of its nodes.
 */
#ifndef TACTUS_CAN_H
#define TACTUS_CAN_H

#include <tactus/connect.h>
#include <tactus/schedule.h>
#include <tactus/statistic.h>

TAC__BEGIN_API

/** The most nodes on a bus. */
#define TAC_CAN_NODES_MAX 1024

/** A frame. Sending one that CAN cannot carry fails the run. */
typedef struct tac_can_frame {
    uint32_t id;        /**< Of 11 bits, or 29 if it is extended. */
    uint8_t size;       /**< 0 to 8 bytes; for FD also 12, 16, 20, 24, 32, 48 or 64. */
    bool is_extended;   /**< A standard and an extended identifier are never the same. */
    bool is_remote;     /**< It asks for `size` bytes, and carries none. Not for FD. */
    bool is_fd;         /**< It is a CAN FD frame. */
    bool switches_rate; /**< For FD: the data goes at the bus's `data_rate`. */
    uint8_t data[64];   /**< The first `size` count. */
} tac_can_frame;

/** Passes the frames of one format whose identifiers equal `id` in the bits of `mask`. */
typedef struct tac_can_filter {
    uint32_t id;      /**< What to look for. */
    uint32_t mask;    /**< Which bits count. With 0, all frames of the format pass. */
    bool is_extended; /**< The format. */
} tac_can_filter;

/** How far errors have confined a node. */
typedef enum tac_can_state {
    TAC_CAN_ACTIVE,  /**< Not at all. */
    TAC_CAN_PASSIVE, /**< A counter is over 127. It waits 8 more bits after each of its frames. */
    TAC_CAN_BUS_OFF, /**< `transmit_errors` is over 255. It neither sends nor receives. */
} tac_can_state;

/** A node's error counters. */
typedef struct tac_can_status {
    tac_can_state state;      /**< What follows from them. */
    uint16_t transmit_errors; /**< Up 8 for an error in its frame, and down 1 for a success. */
    uint16_t receive_errors;  /**< Up 1 for an error in another's, and down 1 for a success. */
} tac_can_status;

/** The bus: `tac_add(sim, tac_can_bus, "can", .nodes = 3, .bit_rate = 500e3)`.
 *
 * Whenever it is free, the frame that wins arbitration among all that wait goes next, even if it
 * came in a later round of that instant. Of equal identifiers, the lower node's goes first. A frame
 * arrives at the end of the three bits of intermission that follow it.
 *
 * An error costs the bits so far and 17 more, and the frame then competes again. So does a frame
 * that no other node is there to acknowledge, without end.
 *
 * Each port but `frames` is an array, with an element for each node. So are the statistics
 * `response`, in seconds from `send` to `sent`, and `dropped`.
 */
typedef struct tac_can_bus {
    TAC_INPUT(tac_can_frame) *send;     /**< Queues a frame, or drops it if full or bus-off. */
    TAC_OUTPUT(tac_can_frame) *receive; /**< The other nodes' frames that pass the filters. */
    TAC_OUTPUT(tac_can_frame) *sent;    /**< The node's own, once they are through. */
    TAC_OUTPUT(tac_can_status) *status; /**< Whenever a counter changes. */
    TAC_INPUT(unsigned) *disturb;       /**< Has so many of its next attempts end in an error. */
    TAC_INPUT(void) *restart;           /**< Starts the recovery of a node that is bus-off. */
    TAC_OUTPUT(tac_can_frame) frames;   /**< Every frame that gets through. */

    size_t nodes;           /**< How many there are. */
    double bit_rate;        /**< In bits a second: by default 500,000. */
    double data_rate;       /**< That of frames that switch: by default 2,000,000. */
    double bit_error_rate;  /**< The chance that a bit is corrupted: by default 0. */
    size_t queue_size;      /**< How many frames may wait in a node: by default 1,024. */
    bool stuffs_worst_case; /**< Counts the most stuff bits that a frame of that size can have. */
    /** Whether a node starts to recover from bus-off by itself, as it does by default. That takes
     * 128 times 11 recessive bits. */
    bool recovers;

    tac_level load;      /**< 1 while the bus is in use. */
    tac_counter carried; /**< The frames that got through. */
    tac_counter errors;  /**< The attempts that did not. */

    /** @cond */
    TAC_INPUT(uint64_t) end;
    TAC_INPUT(uint64_t) recovery;
    struct tac__can_wire *wire;
    /** @endcond */
} tac_can_bus;

/** @cond */
TAC_DECLARE_MODEL(tac_can_bus);
/** @endcond */

/** `tac_can_join(bus, node, &output, &input)` connects a model as that node. While building. */
#define tac_can_join(bus, node, output, input) \
    (tac_connect(output, &(bus)->send[node]), (void)tac_connect(&(bus)->receive[node], input))

/** Adds a filter to a node, which then receives only what passes one of them. While building. */
void tac_can_accept(tac_can_bus *bus, size_t node, tac_can_filter filter);

/** Has a node send its frames in the order in which they came, not by priority. While building. */
void tac_can_keep_order(tac_can_bus *bus, size_t node);

/** Why CAN cannot carry a frame, or NULL if it can. Any thread. */
TAC__INLINE const char *tac_can_objection(const tac_can_frame *frame) {
    if (frame->id >> (frame->is_extended ? 29 : 11))
        return frame->is_extended ? "an extended identifier has 29 bits"
                                  : "a standard identifier has 11 bits";
    if (!frame->is_fd && frame->size > 8)
        return "a classic frame has at most 8 bytes";
    if (!frame->is_fd)
        return frame->switches_rate ? "only an FD frame can switch its rate" : NULL;
    if (frame->size > 64 || (frame->size > 8 && frame->size % (frame->size > 24 ? 16 : 4)))
        return "an FD frame has 0 to 8, 12, 16, 20, 24, 32, 48 or 64 bytes";
    return frame->is_remote ? "an FD frame cannot be remote" : NULL;
}

TAC__END_API

/** @cond */
TAC_STRUCT(tac_can_frame, id, size, is_extended, is_remote, is_fd, switches_rate, data);
TAC_ENUM(tac_can_state, (TAC_CAN_ACTIVE, "active"), (TAC_CAN_PASSIVE, "passive"),
         (TAC_CAN_BUS_OFF, "bus_off"));
TAC_STRUCT(tac_can_status, (state, tac_can_state), transmit_errors, receive_errors);
/** @endcond */

#endif
