/* Wrong types and wrong kinds of port. */
#include <tactus/tactus.h>

typedef struct {
    int x, y;
} Point;

typedef struct {
    int width, height;
} Size;

typedef struct {
    tac_bytes body;
} Letter;

#if !defined UNDESCRIBED_BYTES && !defined SINK_OF_UNDESCRIBED_BYTES
TAC_STRUCT(Letter, body);
#endif

typedef struct {
    TAC_INPUT(int) count;
    TAC_INPUT(long long) wide;
    TAC_INPUT(Point) place;
    TAC_INPUT(void) tick;
    TAC_INPUT(int) counts[2];
    TAC_TIMER(int) timer;
    TAC_OUTPUT(int) out;
    TAC_OUTPUT(Size) size;
    TAC_OUTPUT(void) pulse;
    TAC_OUTPUT(Letter) post;
    TAC_OBSERVABLE(int) level;
    TAC_REQUEST(int, double) ask;
    TAC_SINGLE_REQUEST(int, double) ask_one;
    TAC_REPLIER(int, double) half;
    TAC_REPLIER(int, int) same;
    TAC_REPLIER(double, double) root;
    TAC_SLOT(int) slot;
} Part;

#ifdef HANDLER_OF_OTHER_TYPE /* refused: parameters do not match Part.count */
TAC_HANDLER(Part, count, double value) {}
#endif
#ifdef HANDLER_OF_OTHER_STRUCT /* refused: parameters do not match Part.place */
TAC_HANDLER(Part, place, Size value) {}
#endif
#ifdef HANDLER_WITHOUT_VALUE /* refused: needs a parameter for the value */
TAC_HANDLER(Part, count) {}
#endif
#ifdef HANDLER_OF_OUTPUT /* refused: Part.out is not an input */
TAC_HANDLER(Part, out, int value) {}
#endif
#ifdef ARRAY_HANDLER_OF_OTHER_TYPE /* refused: parameters do not match Part.counts */
TAC_ARRAY_HANDLER(Part, counts, size_t index, float value) {}
#endif
#ifdef ANSWER_TO_OTHER_TYPE /* refused: parameters do not match Part.half */
TAC_ANSWER(Part, half, double request) {
    return request;
}
#endif
#ifdef REPLY_OF_OTHER_TYPE /* refused: parameters do not match Part.ask_one */
TAC_REPLY(Part, ask_one, int request, int reply) {}
#endif
#ifdef REPLIES_OF_OTHER_TYPE /* refused: parameters do not match Part.ask */
TAC_REPLIES(Part, ask, int request, const int *replies, size_t count) {}
#endif
#ifdef ONE_REPLY_TO_MANY /* refused: which Part.ask is not */
TAC_REPLY(Part, ask, int request, double reply) {}
#endif
#ifdef UNDESCRIBED_BYTES /* refused: Part.post may hold tac_bytes */
TAC_MODEL(Part, TAC_PORTS(post));
#endif
#ifdef SINK_AS_PORT /* refused: Part.slot is a sink, not a port */
TAC_MODEL(Part, TAC_PORTS(slot));
#endif

TAC_MAP(to_point, int, value, Point) {
    Point point = {value, value};
    return point;
}

TAC_MAP(to_double, int, value, double) {
    return value;
}

TAC_MAP(unchanged, double, value, double) {
    return value;
}

TAC_CALLBACK(add_up, double, total, int, value) {
    *total += value;
}

TAC_CALLBACK(add_doubles, double, total, double, value) {
    *total += value;
}

void wire(Part *part) {
    tac_connect(&part->out, &part->count);
    tac_connect_via(&part->out, to_point, &part->place);
    tac_connect_query_via(&part->ask, to_double, &part->root, unchanged);
#ifdef CONNECT_OTHER_WIDTH /* refused: carry different types */
    tac_connect(&part->out, &part->wide);
#endif
#ifdef CONNECT_LOOKALIKE_STRUCT /* refused: carry different types */
    tac_connect(&part->size, &part->place);
#endif
#ifdef CONNECT_NOTHING_TO_VALUE /* refused: carry different types */
    tac_connect(&part->pulse, &part->count);
#endif
#ifdef CONNECT_BACKWARDS /* refused: connect an output to an input */
    tac_connect(&part->count, &part->out);
#endif
#ifdef CONNECT_OUTPUT_TO_REPLIER /* refused: connect an output to an input */
    tac_connect(&part->out, &part->same);
#endif
#ifdef CONNECT_OTHER_REQUEST /* refused: carry different types */
    tac_connect(&part->ask, &part->root);
#endif
#ifdef CONNECT_OTHER_REPLY /* refused: different types of reply */
    tac_connect(&part->ask, &part->same);
#endif
#ifdef CONVERTER_TAKES_OTHER /* refused: to_point takes another type */
    tac_connect_via(&part->size, to_point, &part->place);
#endif
#ifdef CONVERTER_GIVES_OTHER /* refused: to_point gives another type */
    tac_connect_via(&part->out, to_point, &part->count);
#endif
#ifdef REPLY_MAP_TAKES_OTHER /* refused: to_double takes another type */
    tac_connect_query_via(&part->ask, to_double, &part->root, to_double);
#endif
#ifdef EXPOSE_OTHER_KIND /* refused: of different kinds */
    tac_expose(&part->count, &part->out);
#endif
#ifdef EXPOSE_OTHER_TYPE /* refused: carry different types */
    tac_expose(&part->count, &part->wide);
#endif
#ifdef MAKE_FIXED_PORTS /* refused: a pointer to ports */
    tac_make_ports(part, &part->counts, 2);
#endif
}

void watch(tac_sim *sim, Part *part, double *total) {
    TAC_FIFO(int) ints;
    TAC_FIFO(double) doubles;
    TAC_FIFO(Letter) letters;
    tac_watch(&part->out, &ints);
    tac_watch(&part->half, &doubles);
    tac_sink_open(sim, &letters, Letter);
    tac_notify(&ints, add_up, total);
    tac_notify(&doubles, add_doubles, total);
#ifdef WATCH_OTHER_TYPE /* refused: carry different types */
    tac_watch(&part->out, &doubles);
#endif
#ifdef WATCH_INTO_INPUT /* refused: tac_watch needs a TAC_SLOT */
    tac_watch(&part->out, &part->count);
#endif
#ifdef TAKE_OTHER_TYPE /* refused: not of the type that the sink holds */
    tac_take(&ints, total);
#endif
#ifdef CALLBACK_OF_OTHER_TYPE /* refused: add_up takes another type than */
    tac_notify(&doubles, add_up, total);
#endif
#ifdef CALLBACK_OF_OTHER_CONTEXT /* refused: another type of context */
    tac_notify(&ints, add_up, part);
#endif
#ifdef SINK_OF_UNDESCRIBED_BYTES /* refused: the sink may hold tac_bytes */
    tac_sink_open(sim, &letters);
#endif
}

void use(Part *self, Size size, int *whole, double *real) {
    tac_send(&self->size, size);
    tac_schedule(&self->wide, tac_after(1), *whole);
    tac_query(&self->half, real, 1);
    tac_query(&self->same, whole, 1);
#ifdef SEND_FLOATING_AS_INTEGER /* refused: does not fit the type of the port */
    tac_send(&self->out, 1.5);
#endif
#ifdef SEND_POINTER /* refused: does not fit the type of the port */
    tac_send(&self->out, whole);
#endif
#ifdef SEND_NO_VALUE /* refused: this port needs a value */
    tac_send(&self->out);
#endif
#ifdef SEND_VALUE_AS_NOTHING /* refused: does not fit the type of the port */
    tac_send(&self->pulse, 1);
#endif
#ifdef SEND_ON_INPUT /* refused: tac_send needs an output */
    tac_send(&self->count, 1);
#endif
#ifdef SEND_LATER_OTHER_TYPE /* refused: does not fit the type of the port */
    tac_send_after(&self->out, 1, size);
#endif
#ifdef SET_AN_OUTPUT /* refused: needs a TAC_OBSERVABLE */
    tac_set(&self->out, 1);
#endif
#ifdef SET_OTHER_TYPE /* refused: does not fit the type of the port */
    tac_set(&self->level, 1.5);
#endif
#ifdef SCHEDULE_LOOKALIKE_STRUCT /* refused: does not fit the type of the port */
    tac_schedule(&self->place, tac_after(1), size);
#endif
#ifdef SCHEDULE_A_REQUEST /* refused: can be scheduled on */
    tac_schedule(&self->ask, tac_after(1), 1);
#endif
#ifdef ARM_AN_INPUT /* refused: needs a TAC_TIMER */
    tac_arm(&self->count, tac_after(1), 1);
#endif
#ifdef ARM_OTHER_TYPE /* refused: does not fit the type of the port */
    tac_arm(&self->timer, tac_after(1), 1.5);
#endif
#ifdef PROCESS_OTHER_TYPE /* refused: does not fit the type of the port */
    tac_process(&self->count, 1.5);
#endif
#ifdef STOP_WITHOUT_A_PORT /* refused: tac_stop needs a tac_stopper port */
    tac_stop(self);
#endif
#ifdef ASK_OTHER_TYPE /* refused: does not fit the type of the port */
    tac_ask(&self->ask, 1.5);
#endif
#ifdef ASK_ON_OUTPUT /* refused: tac_ask needs a request port */
    tac_ask(&self->out, 1);
#endif
#ifdef ANSWER_OTHER_TYPE /* refused: does not fit the type of the port */
    tac_answer(&self->same, 1, 1.5);
#endif
#ifdef QUERY_INTO_OTHER_TYPE /* refused: the variable is not of the type of the */
    tac_query(&self->half, whole, 1);
#endif
}
