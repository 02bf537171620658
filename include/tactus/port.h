/** @file
 * Inputs and outputs, and sending.
 *
 * A port is a member of a model's struct, alone, as an array, or as a pointer to an array that
 * tac_make_ports() sizes. `T` is any plain type, or `void` for a port that carries nothing.
 * A value fits a port if it has the exact type, is an integer for any number, or is floating for
 * a floating port. Anything else does not compile.
 */
#ifndef TACTUS_PORT_H
#define TACTUS_PORT_H

#include <tactus/detail/typed.h>

TAC__BEGIN_API

/** What a port is for. Each is a bit of its own, so that kinds can be tested together. */
typedef enum tac_port_kind {
    TAC_PORT_INPUT = 1 << 0,          /**< TAC_INPUT() */
    TAC_PORT_TIMER = 1 << 1,          /**< TAC_TIMER() */
    TAC_PORT_OUTPUT = 1 << 2,         /**< TAC_OUTPUT() */
    TAC_PORT_OBSERVABLE = 1 << 3,     /**< TAC_OBSERVABLE() */
    TAC_PORT_REQUEST = 1 << 4,        /**< TAC_REQUEST() */
    TAC_PORT_SINGLE_REQUEST = 1 << 5, /**< TAC_SINGLE_REQUEST() */
    TAC_PORT_REPLIER = 1 << 6,        /**< TAC_REPLIER() */
    TAC_PORT_STOPPER = 1 << 7,        /**< ::tac_stopper */
    TAC_PORT_SLOT = 1 << 8,           /**< TAC_SLOT() */
    TAC_PORT_FIFO = 1 << 9,           /**< TAC_FIFO() */
    TAC_PORT_MAILBOX = 1 << 10,       /**< TAC_MAILBOX() */
    TAC_PORT_TASK = 1 << 11,          /**< `tac_task` */
    TAC_PORT_TASKS = 1 << 12,         /**< TAC_TASKS() */
    TAC_PORT_STORE = 1 << 13,         /**< TAC_STORE() */
    TAC_PORT_CONTAINER = 1 << 14,     /**< `tac_container` */
    TAC_PORT_RESOURCE = 1 << 15,      /**< TAC_RESOURCE() */
    TAC_PORT_LINE = 1 << 16,          /**< TAC_LINE() */
} tac_port_kind;

#define TAC__INPUTS (TAC_PORT_INPUT | TAC_PORT_TIMER | TAC_PORT_MAILBOX)
#define TAC__OUTPUTS (TAC_PORT_OUTPUT | TAC_PORT_OBSERVABLE)
#define TAC__REQUESTS (TAC_PORT_REQUEST | TAC_PORT_SINGLE_REQUEST)
#define TAC__SINKS (TAC_PORT_SLOT | TAC_PORT_FIFO)
#define TAC__SCHEDULABLE (TAC__INPUTS | TAC__OUTPUTS | TAC_PORT_REPLIER)
#define TAC__TASKS (TAC_PORT_TASK | TAC_PORT_TASKS)
/* These send and receive nothing. */
#define TAC__PASSIVE (TAC_PORT_STORE | TAC_PORT_CONTAINER | TAC_PORT_RESOURCE | TAC_PORT_LINE)
#define TAC__TASK_MEMBERS (TAC__TASKS | TAC__PASSIVE | TAC_PORT_MAILBOX)

/** A port that receives values, and hands each to its TAC_HANDLER(). */
#define TAC_INPUT(T) TAC__PORT(tac__port, TAC_PORT_INPUT, T, void)

/** A port that sends values to every input and sink connected to it. */
#define TAC_OUTPUT(T) TAC__PORT(tac__output, TAC_PORT_OUTPUT, T, void)

/** An output with a state variable, `value`, that tac_set() changes. A struct must be described.
 *
 * tac_send() and tac_schedule() on one send a value without storing it.
 */
#define TAC_OBSERVABLE(T) \
    TAC__PORT_TYPE(TAC__PORT_BODY(tac__output, TAC_PORT_OBSERVABLE, T, void); T value;)

/** A port through which a model may end the run, with tac_stop().
 *
 * It is declared so that no other model is ever allowed to run ahead of one that may stop.
 */
typedef TAC__PORT(tac__port, TAC_PORT_STOPPER, void, void) tac_stopper;

/** `tac_send(&self->output, value)` copies the value to the connected inputs, in the order of
 * connection, for the next round. It never blocks or drops. A `void` port takes no value.
 * For the model's own handlers.
 */
#define tac_send(...) TAC__SEND(TAC__FIRST(__VA_ARGS__), __VA_ARGS__)

/** Stores a value in a TAC_OBSERVABLE(), and sends it if it differs from the one before.
 * For the model's own handlers.
 */
#define tac_set(observable, ...)                                                      \
    TAC__IF_VALID(observable, (__VA_ARGS__))                                          \
    (__extension__({                                                                  \
        TAC__NAME_PORT(tac__Observable, observable);                                  \
        TAC__REQUIRE(TAC__IS((tac__Observable)0, TAC_PORT_OBSERVABLE),                \
                     "tac_set needs a TAC_OBSERVABLE");                               \
        TAC__FITTED(TAC__VALUE_OF((tac__Observable)0), tac__new_value, __VA_ARGS__);  \
        tac__set((tac__output *)TAC__BASE(TAC__ADDRESS(tac__Observable, observable)), \
                 &tac__new_value, sizeof tac__new_value,                              \
                 TAC__IS_INTEGER(TAC__VALUE_OF((tac__Observable)0)) ||                \
                     TAC__IS_FLOATING(TAC__VALUE_OF((tac__Observable)0)));            \
    }))

/** `tac_stop(&self->stopper)` ends the run with ::TAC_STOPPED once this instant is complete. The
 * host may then go on. For the model's own handlers.
 */
#define tac_stop(stopper)                                                                         \
    __extension__({                                                                               \
        static_assert(TAC__POINTS_TO(stopper, tac_stopper), "tac_stop needs a tac_stopper port"); \
        tac__stop(TAC__BASE(stopper));                                                            \
    })

/** Gives `count` ports to a member that is a pointer to ports: `tac_make_ports(self, &self->out,
 * n)`. Returns a status. For a build hook or the host, while building.
 *
 * Until then the member is not NULL, and the use of any of its ports is an error. So is the use of
 * the port after the last. In the first 32 models of a type, while their arrays are small, so is an
 * index that is further on.
 *
 * An array that is never made is an empty one.
 */
#define tac_make_ports(model, member, count)                                     \
    __extension__({                                                              \
        static_assert(TAC__KIND_OF(*(member)) && TAC__IS_POINTER(*(member)),     \
                      "tac_make_ports needs the address of a pointer to ports"); \
        tac__make_ports(tac__model_of(TAC__AS_MODEL(model)), member, count);     \
    })

/** How far past the end of such an array a use is caught: 131,072 outputs. */
#define TAC_UNMADE_PORTS_BYTES (4 << 20)

#define TAC__SEND(port, ...)                                                             \
    TAC__IF_VALID(__VA_ARGS__)                                                           \
    (__extension__({                                                                     \
        TAC__NAME_PORT(tac__Output, port);                                               \
        TAC__REQUIRE(TAC__IS((tac__Output)0, TAC__OUTPUTS), "tac_send needs an output"); \
        TAC__ARGUMENT((tac__Output)0, tac__sent, __VA_ARGS__);                           \
        tac__send((tac__output *)TAC__BASE(TAC__ADDRESS(tac__Output, port)), &tac__sent, \
                  sizeof tac__sent, alignof(TAC__VALUE_OF((tac__Output)0)));             \
    }))

void tac__stop(tac__port *stopper);
tac_status tac__make_ports(tac__model *model, void *member, size_t count);

TAC__END_API

#endif
