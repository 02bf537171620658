/** @file
 * Serial links: a UART, and a link for packets. The far side of each has ports of ::tac_bytes, so
 * it can be another of its kind, or a bridge to a terminal, a socket or a device.
 */
#ifndef TACTUS_SERIAL_H
#define TACTUS_SERIAL_H

#include <tactus/list.h>
#include <tactus/query.h>
#include <tactus/schedule.h>
#include <tactus/statistic.h>

/** The most bytes that may wait to cross a UART's line, each way. More fail the run. */
#define TAC_UART_BACKLOG_MAX (64 << 20)

/** Whether a character has a parity bit. */
typedef enum tac_parity {
    TAC_PARITY_NONE, /**< It has none. */
    TAC_PARITY_EVEN, /**< One that makes its ones even. */
    TAC_PARITY_ODD,  /**< One that makes them odd. */
} tac_parity;

/** @cond */
TAC_ENUM(tac_parity, (TAC_PARITY_NONE, "none"), (TAC_PARITY_EVEN, "even"), (TAC_PARITY_ODD, "odd"));
TAC_LIST(tac__characters, uint8_t);
TAC_LIST(tac__packets, tac_bytes);
/** @endcond */

TAC__BEGIN_API

/** A UART: `tac_add(sim, tac_uart, "uart", .baud = 9600)`.
 *
 * A character leaves `tx` at its start bit. One that comes to `rx` is received a character's time
 * later, or after those before it. So two UARTs may be joined `tx` to `rx`, and a burst from
 * `tac_bridge_add(&uart->rx, &uart->tx, far_end)` arrives at the rate of the line. The line carries
 * characters and not bits, so ends that are set differently do not garble them.
 */
typedef struct tac_uart {
    TAC_INPUT(tac_bytes) write;   /**< Queues characters to be sent. */
    TAC_OUTPUT(void) drained;     /**< The last of those has gone, with its stop bits. */
    TAC_OUTPUT(uint8_t) received; /**< Each character that is put in the FIFO, as an interrupt. */
    TAC_REPLIER(void, int) read;  /**< Takes the oldest from the FIFO, or gives -1. */
    TAC_OUTPUT(uint8_t) overrun;  /**< Each character that is lost because the FIFO is full. */
    TAC_OUTPUT(tac_bytes) tx;     /**< To the far end. */
    TAC_INPUT(tac_bytes) rx;      /**< From it. */

    double baud;        /**< In bits a second: by default 115,200. */
    unsigned data_bits; /**< From 5 to 8, the default. Higher bits are cut off. */
    tac_parity parity;  /**< By default none. */
    double stop_bits;   /**< 1, the default, 1.5 or 2. */
    /** How many characters wait for `read`. With 0, the default, they only go to `received`. */
    size_t fifo_size;

    tac_counter overruns; /**< How many characters were lost. */

    /** @cond */
    TAC_INPUT(void) tx_done, rx_done;
    tac__characters outgoing, incoming, fifo; /* the first of the first two is on the line */
    /** @endcond */
} tac_uart;

/** @cond */
TAC_DECLARE_MODEL(tac_uart);
/** @endcond */

/** One direction of a link for packets: `tac_add(sim, tac_link, "up", .bit_rate = 1e6)`.
 *
 * It sends one at a time, in order. Each leaves `out` once its last bit has arrived. Two join a
 * bridge as `tac_bridge_add(&down->in, &up->out, far_end)`. The run fails if rounding to the
 * resolution has changed the times of the packets so far by over 1%.
 */
typedef struct tac_link {
    TAC_INPUT(tac_bytes) in;       /**< Takes a packet. */
    TAC_OUTPUT(tac_bytes) out;     /**< Gives it at the far end. */
    TAC_OUTPUT(tac_bytes) dropped; /**< Gives one that found the queue full. */

    double bit_rate;    /**< In bits a second. It must be given. */
    tac_duration delay; /**< How long a bit takes to cross: by default 0. */
    size_t overhead;    /**< The bytes that framing adds to each packet: by default 0. */
    size_t capacity;    /**< How many may wait behind the one being sent: by default 1,000. */

    tac_level load;    /**< 1 while it sends. */
    tac_level length;  /**< How many wait. */
    tac_counter drops; /**< How many were dropped. */

    /** @cond */
    TAC_INPUT(void) done;
    tac__packets packets; /* the first is being sent */
    tac_time busy_until;
    double rounded_off; /* seconds, which the next packet of a burst makes up for */
    double leeway;      /* seconds: 1% of all its sending, less what was never made up for */
    /** @endcond */
} tac_link;

/** @cond */
TAC_DECLARE_MODEL(tac_link);
TAC__NOTE_TIMES(tac_link)
/** @endcond */

TAC__END_API

#endif
