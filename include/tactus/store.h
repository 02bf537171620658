/** @file
 * Mailboxes, stores and containers: what tasks wait to take from, or to put into.
 *
 * Each is a member of a model, listed in TAC_PORTS(), and is saved in checkpoints. The calls are
 * waits, as in <tactus/task.h>. A plain handler may make them too, if they need not wait: with a
 * timeout of 0 they return ::TAC_TIMED_OUT instead.
 */
#ifndef TACTUS_STORE_H
#define TACTUS_STORE_H

#include <tactus/task.h>

TAC__BEGIN_API

#define TAC__STORE_MEMBERS \
    size_t count;          \
    size_t capacity;       \
    tac_level length;      \
    tac_level waiting;     \
    tac_counter passed;

#define TAC__CONTAINER_MEMBERS \
    double amount;             \
    double capacity;           \
    tac_level level;           \
    tac_level waiting;

/** An input with no handler, whose messages wait to be received. Its `count` says how many do. */
#define TAC_MAILBOX(T) \
    TAC__PORT_TYPE(TAC__PORT_BODY(tac__waitable, TAC_PORT_MAILBOX, T, void); size_t count;)

/** `tac_receive(&self->mailbox, &value, timeout)` waits for the oldest message. With NULL for
 * `&value` it is dropped. The receiver releases any ::tac_bytes in it.
 */
#define tac_receive(mailbox, ...) TAC__GET(TAC__MAILBOX(mailbox), mailbox, __VA_ARGS__)

/** tac_receive() as a choice of tac_select(). */
#define tac_receiving(mailbox, value)                                                    \
    tac__choice_of(TAC__TO_GET, TAC__MAILBOX(mailbox), TAC__DESTINATION(mailbox, value), \
                   TAC__SHAPE_OF(mailbox), 0)

/** Items of type `T`, first in, first out. It has `count` of them, and room for `capacity`, which
 * is set while building; 0 is no limit. Its statistics are the levels `length` and `waiting`, which
 * counts tasks, and the counter `passed`, of the items got.
 */
#define TAC_STORE(T) \
    TAC__PORT_TYPE(TAC__PORT_BODY(tac__waitable, TAC_PORT_STORE, T, void); TAC__STORE_MEMBERS)

/** `tac_get(&self->store, &item, timeout)` is tac_receive() for a store. */
#define tac_get(store, ...) TAC__GET(TAC__STORE(store), store, __VA_ARGS__)

/** `tac_put(&self->store, item)` waits for room, and adds a copy of the item. */
#define tac_put(...) TAC__PUT(TAC__FIRST(__VA_ARGS__), TAC_FOREVER, __VA_ARGS__)

/** `tac_put_within(&self->store, timeout, item)` is tac_put() with a timeout. */
#define tac_put_within(store, ...) TAC__PUT(store, TAC__TIME(TAC__FIRST(__VA_ARGS__)), __VA_ARGS__)

/** tac_get() as a choice. */
#define tac_getting(store, item)                                                  \
    tac__choice_of(TAC__TO_GET, TAC__STORE(store), TAC__DESTINATION(store, item), \
                   TAC__SHAPE_OF(store), 0)

/** tac_put() as a choice. It takes the address of the item, which is copied as the wait begins. */
#define tac_putting(store, item) \
    tac__choice_of(TAC__TO_PUT, TAC__STORE(store), TAC__DESTINATION(store, item), 0, 0)

/** A continuous `amount`, such as fuel, of at most `capacity`; 0 is no limit. Both are set while
 * building. Its statistics are the levels `level`, of the amount, and `waiting`, which counts
 * tasks. A task that must wait holds up those behind it.
 */
typedef TAC__PORT_TYPE(TAC__PORT_BODY(tac__waitable, TAC_PORT_CONTAINER, void, void);
                       TAC__CONTAINER_MEMBERS) tac_container;

/** `tac_drain(&self->container, amount, timeout)` waits until there is so much, and takes it. */
#define tac_drain(container, ...) TAC__POUR(TAC__TO_DRAIN, container, __VA_ARGS__)

/** `tac_fill(&self->container, amount, timeout)` waits until there is room, and adds so much. */
#define tac_fill(container, ...) TAC__POUR(TAC__TO_FILL, container, __VA_ARGS__)

/** tac_drain() as a choice. */
#define tac_draining(container, amount) \
    tac__choice_of(TAC__TO_DRAIN, TAC__AS_CONTAINER(container), NULL, 0, TAC__ONCE(amount))

/** tac_fill() as a choice. */
#define tac_filling(container, amount) \
    tac__choice_of(TAC__TO_FILL, TAC__AS_CONTAINER(container), NULL, 0, TAC__ONCE(amount))

#define TAC__MAILBOX(mailbox) TAC__MEMBER_OF_KIND(mailbox, TAC_PORT_MAILBOX, "a TAC_MAILBOX")
#define TAC__STORE(store) TAC__MEMBER_OF_KIND(store, TAC_PORT_STORE, "a TAC_STORE")
#define TAC__AS_CONTAINER(container) \
    TAC__MEMBER_OF_KIND(container, TAC_PORT_CONTAINER, "a tac_container")

#define TAC__GET(port, member, ...)                                             \
    TAC__WAIT(tac__get(port, TAC__DESTINATION(member, TAC__FIRST(__VA_ARGS__)), \
                       TAC__TIMEOUT(__VA_ARGS__), TAC__IS_FLAT),                \
              tac__collect(TAC__FIRST(__VA_ARGS__), TAC__SHAPE_OF(member)))

#define TAC__PUT(store, timeout, ...)                                              \
    TAC__WAIT(__extension__({                                                      \
                  TAC__ARGUMENT(store, tac__given, __VA_ARGS__);                   \
                  tac__put(TAC__STORE(store), &tac__given, timeout, TAC__IS_FLAT); \
              }),                                                                  \
              TAC__STATUS)

#define TAC__POUR(want, container, ...)                                              \
    TAC__WAIT(tac__pour(TAC__AS_CONTAINER(container), want, TAC__FIRST(__VA_ARGS__), \
                        TAC__TIMEOUT(__VA_ARGS__), TAC__IS_FLAT),                    \
              TAC__STATUS)

tac_status tac__get(tac__port *store, void *value, tac_time timeout, bool is_flat);
tac_status tac__put(tac__port *store, const void *value, tac_time timeout, bool is_flat);
tac_status tac__pour(tac__port *container, tac__want want, double amount, tac_time timeout,
                     bool is_flat);

TAC__END_API

#endif
