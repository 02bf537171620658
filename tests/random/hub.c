#include "random/medley.h"

#include "random/conduct.h"

#include <inttypes.h>

TAC_DEFINE_QUEUEING(Post);

TAC_COMPUTATION(sum_up, Words, words, uint64_t) {
    uint64_t sum = 0;
    for (size_t i = 0; i < words.count; i++)
        sum = mix(sum, words.items[i]);
    return sum;
}

static tac_can_frame frame_of(uint64_t word) {
    tac_can_frame frame = {.id = word % 16, .size = 8, .is_extended = word % 3 == 0};
    frame.switches_rate = frame.is_fd = word % 5 == 0;
    memcpy(frame.data, &word, sizeof word);
    return frame;
}

static void act(Hub *self) {
    const uint64_t word = self->digest = mix(self->digest, tac_random_bits(self));
    switch (word >> 32 & 15) {
    case 0:
    case 1:
        tac_send(&self->word, word);
        break;
    case 2:
    case 3:
        tac_send(&self->number, (double)(word % 12) / 100);
        break;
    case 4:
    case 5:
        tac_send(&self->bytes, tac_bytes_of(self, &word, word % 4));
        break;
    case 6:
        tac_send(&self->list, self->latest);
        break;
    case 7:
    case 8:
        tac_send(&self->job, (PostJob){.id = word,
                                       .created = tac_now(self),
                                       .priority = (int)(word % 3),
                                       .payload = self->latest});
        break;
    case 9:
    case 10:
    case 11:
        tac_send(&self->frame, frame_of(word));
        break;
    case 12:
        tac_send(&self->disturbance, word % 8 ? 1U : 40U);
        break;
    case 13:
        tac_send(&self->pulse);
        break;
    case 14:
        tac_schedule_computed(&self->word, tac_after(BEAT * (tac_time)(1 + word % 4)), sum_up,
                              self->latest);
        break;
    default:
        tac_log(self, TAC_LOG_INFO, "%" PRIx64, word);
    }
}

static void hear(Hub *self, uint64_t word) {
    self->digest = mix(mix(self->digest, (uint64_t)tac_now(self)), word);
    tac_list_push(self, &self->latest, self->digest);
    if (self->latest.count > 3)
        tac_list_pop_first(&self->latest, NULL);
    if (self->doom && tac_now(self) >= self->doom)
        tac_fail(self, "gave up on %" PRIx64, self->digest);
    for (uint64_t acts = self->digest % 4; acts && self->credit; acts--, self->credit--)
        act(self);
}

TAC_INIT(Hub) {
    tac_when when = tac_every(BEAT * tac_uniform_int(self, 1, 4));
    tac_schedule(&self->tick, tac_in_phase(tac_bernoulli(self, 0.2), when));
}

TAC_HANDLER(Hub, tick) {
    self->credit = 6;
    hear(self, 0);
}

TAC_HANDLER(Hub, word_in, uint64_t word) {
    hear(self, word);
}

TAC_HANDLER(Hub, number_in, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    hear(self, bits);
}

TAC_HANDLER(Hub, character_in, uint8_t character) {
    hear(self, character);
}

TAC_HANDLER(Hub, bytes_in, tac_bytes bytes) {
    hear(self, bytes.size ? mix(bytes.size, bytes.data[0]) : 0);
}

TAC_HANDLER(Hub, list_in, Words list) {
    tac_list_assign(&self->latest, list);
    hear(self, list.count ? list.items[0] : 0);
}

TAC_HANDLER(Hub, job_in, PostJob job) {
    hear(self, mix(job.id, job.payload.count ? job.payload.items[0] : 0));
}

TAC_HANDLER(Hub, frame_in, tac_can_frame frame) {
    hear(self, frame.id << 8 | frame.data[0]);
}

TAC_MODEL(Hub,
          TAC_PORTS(tick, word_in, number_in, character_in, bytes_in, list_in, job_in, frame_in,
                    word, number, disturbance, bytes, list, job, frame, pulse),
          TAC_STATE(latest, digest, credit), TAC_FIXED((doom, tac_time)));
