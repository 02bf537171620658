/* Faults that flip bits, and faults that select by a value. */
#include "measures.h"

typedef struct {
    int id, count;
    uint8_t data[4];
    tac_bytes text;
} Frame;
TAC_STRUCT(Frame, id, count, data, text);

typedef struct {
    TAC_INPUT(void) tick;
    TAC_OUTPUT(Frame) out;
    TAC_OUTPUT(tac_bytes) raw;
    TAC_OUTPUT(bool) flag;
    TAC_REPLIER(void, tac_bytes) tell;
    TAC_SINGLE_REQUEST(void, tac_bytes) ask;
    TAC_OUTPUT(tac_bytes) told;
    int count;
} Sender;

TAC_HANDLER(Sender, tick) {
    tac_bytes zeros = tac_bytes_of(self, "\0\0\0", 3);
    self->count++;
    tac_send(&self->out, (Frame){self->count % 2, self->count, .text = zeros});
    tac_send_after(&self->raw, 1, zeros);
    tac_ask(&self->ask);
}

TAC_ANSWER(Sender, tell) {
    return tac_bytes_of(self, "\0\0\0", 3);
}

TAC_REPLY(Sender, ask, tac_bytes reply) {
    tac_send(&self->told, reply);
}

TAC_MODEL(Sender, TAC_PORTS(tick, out, raw, flag, tell, ask, told));

typedef TAC_FIFO(tac_bytes) Packets;

typedef struct {
    tac_sim *sim;
    TAC_FIFO(Frame) frames;
    Packets raw, told;
} Rig;

static Rig built(void) {
    Rig rig = {.sim = seeded(0)};
    Sender *sender = tac_add(rig.sim, Sender, "a");
    TAC_SLOT(bool) flag;
    tac_connect(&sender->ask, &sender->tell);
    tac_watch(&sender->out, &rig.frames);
    tac_watch(&sender->raw, &rig.raw);
    tac_watch(&sender->told, &rig.told);
    tac_watch(&sender->flag, &flag);
    tac_schedule(&sender->tick, tac_every(TAC_SECONDS(1)));
    tac_start(rig.sim);
    return rig;
}

static uint32_t bits_of(const uint8_t *data, size_t size) {
    uint32_t bits = 0;
    while (size--)
        bits = bits << 8 | data[size];
    return bits;
}

/* Returns all the bits that were ever set. */
static uint32_t assert_flipped(Packets *packets, int count) {
    uint32_t ever = 0;
    for (tac_bytes packet; tac_take(packets, &packet); tac_bytes_release(&packet)) {
        assert_int_equal(__builtin_popcount(bits_of(packet.data, packet.size)), count);
        ever |= bits_of(packet.data, packet.size);
    }
    return ever;
}

TEST(a_flip_inverts_so_many_bits_of_a_copy) {
    Rig rig = built();
    assert_int_equal(tac_add_fault(rig.sim, "flip a.raw bits=20"), TAC_OK);
    assert_int_equal(tac_add_fault(rig.sim, "flip a.ask bytes=2"), TAC_OK);
    assert_int_equal(tac_add_fault(rig.sim, "flip a.out member=data bits=3 if.id=1"), TAC_OK);
    tac_run_until(rig.sim, TAC_SECONDS(200));
    assert_int_equal(assert_flipped(&rig.raw, 20), 0xFFFFFF);
    assert_int_equal(assert_flipped(&rig.told, 1), 0xFFFF);
    uint32_t ever = 0;
    for (Frame frame; tac_take(&rig.frames, &frame); tac_bytes_release(&frame.text)) {
        assert_int_equal(__builtin_popcount(bits_of(frame.data, 4)), 3 * frame.id);
        assert_int_equal(bits_of(frame.text.data, 3), 0);
        ever |= bits_of(frame.data, 4);
    }
    assert_int_equal(ever, UINT32_MAX);
    tac_sim_free(rig.sim);
}

/* The counts up to 6 s, as decimal digits. */
static int counts_with(const char *fault) {
    Rig rig = built();
    assert_int_equal(tac_add_fault(rig.sim, "%s", fault), TAC_OK);
    tac_run_until(rig.sim, TAC_SECONDS(6));
    int digits = 0;
    for (Frame frame; tac_take(&rig.frames, &frame); tac_bytes_release(&frame.text))
        digits = 10 * digits + frame.count;
    tac_sim_free(rig.sim);
    return digits;
}

TEST(a_fault_selects_by_members) {
    assert_int_equal(counts_with("drop a.out if.id=0x1"), 246);
    assert_int_equal(counts_with("drop a.out IF.id = 1 if.count=3"), 12456);
    assert_int_equal(counts_with("drop a.out if.id=0 if.count=3"), 123456);
    assert_int_equal(counts_with("duplicate a.out if.data[3]=0 from=6s"), 1234566);
    assert_int_equal(counts_with("override a.out value.count=9 if.id=0"), 193959);
    assert_int_equal(counts_with("freeze a.out if.id=1 from=4s"), 123436);
}

TEST(mistakes_name_their_cause) {
    const char *const cases[][2] = {
        {"flip a.out", "as in member=text"},
        {"flip a.out member=dat", "as in member=text"},
        {"flip a.raw member=data", "has no members"},
        {"flip a.flag", "no bytes or numbers"},
        {"flip a.raw bits=65", "bits is from 1 to 64"},
        {"flip a.raw bytes=0", "bytes is from 1"},
        {"drop a.raw bits=1", "no setting \"bits\""},
        {"drop a.out if=1", "if cannot be tested; try if.id"},
        {"freeze a.out if.id=0", "the only freeze"},
    };
    Rig rig = built();
    assert_int_equal(tac_add_fault(rig.sim, "freeze a.out if.id=1"), TAC_OK);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_true(tac_add_fault(rig.sim, "%s", cases[i][0]) < 0);
        assert_contains(tac_sim_error(rig.sim), cases[i][1]);
    }
    tac_sim_free(rig.sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flip_inverts_so_many_bits_of_a_copy),
        cmocka_unit_test(a_fault_selects_by_members),
        cmocka_unit_test(mistakes_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
