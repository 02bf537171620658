#include "base/memory.h"
#include "base/resolution.h"
#include "parts/exported.h"

#include <math.h>
#include <tactus/serial.h>

/* The host may change them during a run, so each packet checks them too. */
static bool check_settings(const tac_link *self) {
    if (!(self->bit_rate > 0 && isfinite(self->bit_rate)))
        tac_fail(self, "a link needs a bit_rate above 0");
    else if (self->delay < 0)
        tac_fail(self, "its delay cannot be negative");
    else
        return true;
    return false;
}

TAC_BUILD(tac_link) {
    check_settings(self);
}

static double seconds_to_send(const tac_link *self, size_t size) {
    return 8 * ((double)size + (double)self->overhead) / self->bit_rate;
}

static void start_sending(tac_link *self) {
    if (!check_settings(self))
        return;
    double exact = seconds_to_send(self, self->packets.items[0].size);
    double seconds = fmax(exact + self->rounded_off, 0);
    self->leeway += 0.01 * exact;
    tac_duration time = TAC_SECONDS(seconds);
    self->rounded_off = seconds - tac_to_seconds(time);
    self->busy_until =
        time < TAC_TIME_NEVER - tac_now(self) ? tac_now(self) + time : TAC_TIME_NEVER;
    tac_schedule(&self->done, tac_after(time));
}

/* The packet that ends just now takes no room, whichever event comes first. */
TAC_HANDLER(tac_link, in, tac_bytes packet) {
    size_t ahead = self->packets.count - (self->packets.count && self->busy_until == tac_now(self));
    if (ahead > self->capacity) {
        tac_counter_add(&self->drops, 1);
        tac_send(&self->dropped, packet);
        return;
    }
    if (tac_list_push(self, &self->packets, packet))
        return;
    tac_level_set(self, &self->length, (double)(self->packets.count - 1));
    if (self->packets.count == 1) {
        tac_level_set(self, &self->load, 1);
        self->rounded_off = 0;
        start_sending(self);
    }
}

/* No packet follows to make up for the rounding. */
static void end_burst(tac_link *self, size_t last_size) {
    tac_level_set(self, &self->load, 0);
    self->leeway -= fabs(self->rounded_off);
    if (self->leeway < 0)
        tac_fail(self, "rounding has changed the times of its packets by over 1%%: %s",
                 tac__advise_resolution(seconds_to_send(self, TAC__MAX(last_size, 1)) /
                                        TAC__AMPLE_UNITS));
}

TAC_HANDLER(tac_link, done) {
    tac_bytes packet = {0};
    tac_list_pop_first(&self->packets, &packet);
    if (self->delay)
        tac_send_after(&self->out, self->delay, packet);
    else
        tac_send(&self->out, packet);
    if (self->packets.count) {
        tac_level_set(self, &self->length, (double)(self->packets.count - 1));
        start_sending(self);
    } else {
        end_burst(self, packet.size);
    }
    tac_bytes_release(&packet);
}

TAC_MODEL(tac_link, TAC_PORTS(in, out, dropped, done),
          TAC_STATE(load, length, drops, packets, (busy_until, tac_time), rounded_off, leeway),
          TAC_PARAMETERS((bit_rate, 0, "In bits a second"),
                         ((delay, tac_duration), 0, "How long a bit takes to cross"),
                         (overhead, 0, "The bytes that framing adds to each packet"),
                         (capacity, 1000, "How many packets may wait")));
