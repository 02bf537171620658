#include "base/resolution.h"
#include "parts/exported.h"

#include <math.h>
#include <tactus/serial.h>

static double character_seconds(const tac_uart *self) {
    return (1 + self->data_bits + (self->parity != TAC_PARITY_NONE) + self->stop_bits) / self->baud;
}

static tac_duration character_time(const tac_uart *self) {
    return TAC_SECONDS(character_seconds(self));
}

/* The host may change them during a run, so each write checks them too. */
static bool check_settings(const tac_uart *self) {
    tac_error cause;
    if (self->data_bits < 5 || self->data_bits > 8)
        tac_fail(self, "data_bits is from 5 to 8, not %u", self->data_bits);
    else if (self->stop_bits != 1 && self->stop_bits != 1.5 && self->stop_bits != 2)
        tac_fail(self, "stop_bits is 1, 1.5 or 2, not %g", self->stop_bits);
    else if (!(self->baud >= 1 && isfinite(self->baud)))
        tac_fail(self, "baud is at least 1, not %g", self->baud);
    else if (tac__check_rounding(character_seconds(self), tac__time_digits(), &cause))
        tac_fail(self, "the time of a character at %g baud %s", self->baud, cause.message);
    else
        return true;
    return false;
}

TAC_BUILD(tac_uart) {
    check_settings(self);
}

/* Returns whether that has woken an idle line. */
static bool enqueue(tac_uart *self, tac__characters *line, tac_bytes bytes) {
    bool was_idle = !line->count;
    if (!check_settings(self))
        return false;
    if (line->count + bytes.size > TAC_UART_BACKLOG_MAX) {
        tac_fail(self, "over %d MiB wait to be %s at %g baud", TAC_UART_BACKLOG_MAX >> 20,
                 line == &self->outgoing ? "sent" : "received", self->baud);
        return false;
    }
    for (size_t i = 0; i < bytes.size; i++)
        if (tac_list_push(self, line, (uint8_t)(bytes.data[i] & ((1U << self->data_bits) - 1))))
            return false;
    return was_idle && line->count;
}

static void start_sending(tac_uart *self) {
    tac_send(&self->tx, tac_bytes_of(self, self->outgoing.items, 1));
    tac_schedule(&self->tx_done, tac_after(character_time(self)));
}

TAC_HANDLER(tac_uart, write, tac_bytes bytes) {
    if (enqueue(self, &self->outgoing, bytes))
        start_sending(self);
}

TAC_HANDLER(tac_uart, tx_done) {
    tac_list_pop_first(&self->outgoing, NULL);
    if (self->outgoing.count)
        start_sending(self);
    else
        tac_send(&self->drained);
}

TAC_HANDLER(tac_uart, rx, tac_bytes bytes) {
    if (enqueue(self, &self->incoming, bytes))
        tac_schedule(&self->rx_done, tac_after(character_time(self)));
}

TAC_HANDLER(tac_uart, rx_done) {
    uint8_t character = 0;
    tac_list_pop_first(&self->incoming, &character);
    if (self->incoming.count)
        tac_schedule(&self->rx_done, tac_after(character_time(self)));
    if (self->fifo_size && self->fifo.count >= self->fifo_size) {
        tac_counter_add(&self->overruns, 1);
        tac_send(&self->overrun, character);
        return;
    }
    if (self->fifo_size)
        tac_list_push(self, &self->fifo, character);
    tac_send(&self->received, character);
}

TAC_ANSWER(tac_uart, read) {
    uint8_t character;
    if (!self->fifo_size)
        tac_fail(self, "it has no FIFO to read: give it a fifo_size");
    return tac_list_pop_first(&self->fifo, &character) ? character : -1;
}

TAC_MODEL(tac_uart, TAC_PORTS(write, drained, received, read, overrun, tx, rx, tx_done, rx_done),
          TAC_STATE(overruns, outgoing, incoming, fifo),
          TAC_PARAMETERS((baud, 115200, "In bits a second"), (data_bits, 8, "From 5 to 8"),
                         (parity, TAC_PARITY_NONE, "Whether a character has a parity bit"),
                         (stop_bits, 1, "1, 1.5 or 2"),
                         (fifo_size, 0, "How many characters wait to be read")));
