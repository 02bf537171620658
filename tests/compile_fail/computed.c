#include <tactus/tactus.h>

typedef struct {
    tac_bytes text;
} Note;

#ifdef UNDESCRIBED /* refused: the argument of length may hold tac_bytes */
#else
TAC_STRUCT(Note, text);
#endif

TAC_COMPUTATION(length, Note, note, size_t) {
    return note.text.size;
}

TAC_COMPUTATION(twice, int, number, int) {
    return 2 * number;
}

typedef struct {
    TAC_INPUT(int) in;
    TAC_TIMER(int) timer;
    TAC_OUTPUT(size_t) out;
} Desk;

void use(Desk *desk, Note note, tac_key *key);

void use(Desk *desk, Note note, tac_key *key) {
    tac_schedule_computed_keyed(key, &desk->in, tac_after(1), twice, 1);
    tac_arm_computed(&desk->timer, tac_after(1), twice, 1);
    tac_send_computed(&desk->out, 1, length, note);
#ifdef WRONG_RESULT /* refused: length gives another type than the port carries */
    tac_schedule_computed(&desk->in, tac_after(1), length, note);
#endif
#ifdef WRONG_ARGUMENT /* refused: the argument does not fit */
    tac_schedule_computed(&desk->in, tac_after(1), twice, 1.5);
#endif
#ifdef SEND_ON_INPUT /* refused: tac_send_computed needs an output */
    tac_send_computed(&desk->in, 1, twice, 1);
#endif
#ifdef ARM_INPUT /* refused: this call needs a TAC_TIMER */
    tac_arm_computed(&desk->in, tac_after(1), twice, 1);
#endif
#ifdef KEY_BY_VALUE /* refused: needs the address of a tac_key */
    tac_schedule_computed_keyed(&key, &desk->in, tac_after(1), twice, 1);
#endif
}
