#include <tactus/connect.h>
#include <tactus/query.h>
#include <tactus/schedule.h>
#include <tactus/sim.h>
#include <tactus/sink.h>

typedef struct {
    tac_bytes body;
} Frame;

typedef struct {
    TAC_INPUT(int) spare;
    TAC_INPUT(double) real;
    TAC_OUTPUT(int) out;
    TAC_OUTPUT(Frame) frames;
    TAC_REQUEST(int, double) ask;
    TAC_REPLIER(int, int) answer;
    TAC_SLOT(int) slot;
} Box;

TAC_MAP(halve, int, value, double) {
    return value / 2.0;
}

#ifdef VALUE_OF_OTHER_TYPE /* refused: parameters do not match Box.spare */
TAC_HANDLER(Box, spare, double value) {}
#endif
#ifdef VALUE_LEFT_OUT /* refused: Box.spare needs a parameter for the value */
TAC_HANDLER(Box, spare) {}
#endif
#ifdef HANDLER_FOR_OUTPUT /* refused: Box.out is not an input */
TAC_HANDLER(Box, out, int value) {}
#endif
#ifdef ANSWER_FOR_INPUT /* refused: which Box.spare is not */
TAC_ANSWER(Box, spare, int value) {}
#endif
#ifdef ONE_REPLY_FOR_MANY /* refused: for a TAC_SINGLE_REQUEST, which Box.ask is not */
TAC_REPLY(Box, ask, int request, double reply) {}
#endif
#ifdef REPLIES_OF_OTHER_TYPE /* refused: parameters do not match Box.ask */
TAC_REPLIES(Box, ask, int request, const int *replies, size_t count) {}
#endif
#ifdef UNDESCRIBED_BYTES /* refused: Box.frames may hold tac_bytes */
TAC_MODEL(Box, TAC_PORTS(frames));
#endif
#ifdef SINK_FOR_PORT /* refused: Box.slot is a sink, not a port */
TAC_MODEL(Box, TAC_PORTS(slot));
#endif
#ifdef BARE_LIST_OF_PORTS /* refused: within TAC_PORTS() */
TAC_MODEL(Box, spare, out);
#endif

void wire(Box *box, double *real) {
#ifdef CONNECT_OTHER_TYPE /* refused: the ports carry different types */
    tac_connect(&box->out, &box->real);
#endif
#ifdef CONNECT_BACKWARDS /* refused: connect an output to an input */
    tac_connect(&box->spare, &box->out);
#endif
#ifdef CONNECT_OTHER_REPLY /* refused: different types of reply */
    tac_connect(&box->ask, &box->answer);
#endif
#ifdef CONVERT_FROM_OTHER_TYPE /* refused: halve takes another type */
    tac_connect_via(&box->frames, halve, &box->real);
#endif
#ifdef CONVERT_TO_OTHER_TYPE /* refused: halve gives another type */
    tac_connect_via(&box->out, halve, &box->spare);
#endif
#ifdef EXPOSE_OTHER_KIND /* refused: the ports are of different kinds */
    tac_expose(&box->spare, &box->out);
#endif
#ifdef EXPOSE_OTHER_TYPE /* refused: the ports carry different types */
    tac_expose(&box->spare, &box->real);
#endif
#ifdef SEND_FRACTION /* refused: the value does not fit */
    tac_send(&box->out, 0.5);
#endif
#ifdef SEND_POINTER /* refused: the value does not fit */
    tac_send(&box->out, box);
#endif
#ifdef SEND_NOTHING /* refused: this port needs a value */
    tac_send(&box->out);
#endif
#ifdef SEND_ON_INPUT /* refused: tac_send needs an output */
    tac_send(&box->spare, 1);
#endif
#ifdef SET_ON_OUTPUT /* refused: tac_set needs a TAC_OBSERVABLE */
    tac_set(&box->out, 1);
#endif
#ifdef SCHEDULE_FRACTION /* refused: the value does not fit */
    tac_schedule(&box->spare, tac_after(1), 0.5);
#endif
#ifdef ARM_INPUT /* refused: this call needs a TAC_TIMER */
    tac_arm(&box->spare, tac_after(1), 1);
#endif
#ifdef ASK_OUTPUT /* refused: tac_ask needs a request port */
    tac_ask(&box->out, 1);
#endif
#ifdef QUERY_INTO_OTHER_TYPE /* refused: not of the type of the reply */
    tac_query(&box->answer, real, 1);
#endif
#ifdef WATCH_OTHER_TYPE /* refused: the port and the sink carry different types */
    tac_watch(&box->frames, &box->slot);
#endif
#ifdef TAKE_INTO_OTHER_TYPE /* refused: not of the type that the sink holds */
    tac_take(&box->slot, real);
#endif
    tac_connect_via(&box->out, halve, &box->real);
    *real = 0;
}

void forget_the_address(Box *box) {
#ifdef SEND_WITHOUT_ADDRESS /* refused in C: passed by address */
    tac_send(box->out, 1);
#endif
#ifdef CONNECT_WITHOUT_ADDRESS /* refused in C: passed by address */
    tac_connect(&box->out, box->spare);
#endif
    tac_send(&box->out, 1);
}
