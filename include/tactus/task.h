/** @file
 * Tasks: sequential code that belongs to a model, and waits.
 *
 * Between two waits a task is a handler of its model, and every rule about handlers holds for it.
 * What it is lent, it has until its next wait. It may go on from there on another thread, so it
 * keeps no address of a thread-local variable across a wait.
 *
 * A wait returns ::TAC_OK, ::TAC_TIMED_OUT, ::TAC_INTERRUPTED or ::TAC_PREEMPTED. One that is
 * already satisfied goes straight on. Otherwise the task goes on in the round after whatever ended
 * the wait. A timeout is a last argument that may be left out; with 0 the call never waits.
 * A mistake in a wait fails the run, and the task never goes on.
 *
 * All calls here are for the model's own tasks and, unless they wait, its handlers.
 */
#ifndef TACTUS_TASK_H
#define TACTUS_TASK_H

#include <stdio.h>
#include <tactus/detail/fresh_errno.h>
#include <tactus/detail/task.h>
#include <tactus/sim.h>

TAC__BEGIN_API

/** Names a task within its model. It is never 0, and a stale one is harmless. */
typedef uint64_t tac_task_id;

/** A member, listed in TAC_PORTS(), for one task that starts with the model, in the round after
 * TAC_INIT(). Its `id` names it. Its `stack_size` may be set while building.
 */
typedef TAC__PORT_TYPE(TAC__PORT_BODY(tac__task_port, TAC_PORT_TASK, void, void); size_t stack_size;
                       tac_task_id id; uint64_t tac__room[TAC__TASK_WORDS];) tac_task;

/** A member, listed in TAC_PORTS(), for any number of tasks that tac_spawn() starts, each with an
 * argument of type `T`, or `void`. Its `stack_size` may be set while building.
 */
#define TAC_TASKS(T) \
    TAC__PORT_TYPE(TAC__PORT_BODY(tac__task_port, TAC_PORT_TASKS, T, void); size_t stack_size;)

/** The bytes of a stack whose `stack_size` is 0. Only the pages that it touches take memory.
 * A task that overflows its stack ends the process, with a message that names it.
 */
#define TAC_STACK_SIZE (128 << 10)

/** The greatest `stack_size`. */
#define TAC_STACK_SIZE_MAX (1 << 30)

/** A timeout that never comes. */
#define TAC_FOREVER TAC_TIME_NEVER

/** `TAC_TASK(Model, member, T argument) { ... }` is the body of a task with a stack, which may wait
 * in any function that it calls. With `T *argument` it shares the argument with its cleanup.
 * For a `tac_task` or `void`, leave that out. A checkpoint is refused while such a task lives.
 */
#define TAC_TASK(Model, ...) TAC__CALL(TAC__TASK, Model, TAC__FIRST(__VA_ARGS__), __VA_ARGS__)

/** `TAC_FLAT_TASK(Model, member, T *my) { ... } TAC_END;` is the body of a task with no stack,
 * which checkpoints save. It waits only in this body, within TAC_WAIT(). What must outlast a wait
 * is kept in the model or in `*my`, which starts as the argument of tac_spawn(); a local that
 * crosses a wait does not compile, though gcc before 12 can miss one with no initialiser. It ends
 * at the bottom, or with `TAC_EXIT;`.
 */
#define TAC_FLAT_TASK(Model, ...) \
    TAC__CALL(TAC__FLAT_TASK, Model, TAC__FIRST(__VA_ARGS__), __VA_ARGS__)

/** Follows the body of a flat task. */
#define TAC_END TAC__END

/** Ends a flat task. */
#define TAC_EXIT return tac__pause_at(0, NULL)

/** `TAC_WAIT(tac_sleep(self, delay));` or `TAC_WAIT(status = tac_get(...));` is how a flat task
 * waits. It holds one wait, and cannot stand within a `switch`. A checkpoint is refused if the text
 * of any TAC_WAIT() in the body of a task that it holds has changed.
 */
#define TAC_WAIT(...) TAC__FLAT_WAIT(__COUNTER__, #__VA_ARGS__, __VA_ARGS__)

/** `TAC_CLEANUP(Model, member, T *argument) { ... }` follows a task's body, and runs when the task
 * ends or is killed; or in tac_sim_free(), before any TAC_DROP(). It cannot wait. The task then
 * gives back the resources that it holds.
 */
#define TAC_CLEANUP(Model, ...) TAC__CALL(TAC__CLEANUP, Model, TAC__FIRST(__VA_ARGS__), __VA_ARGS__)

/** `tac_spawn(&self->tasks, argument)` starts a task in the next round, with a copy of the
 * argument. Any bytes and lists that this has when the task ends are released. Returns its
 * ::tac_task_id, or 0 after a mistake.
 */
#define tac_spawn(...) TAC__SPAWN(TAC__FIRST(__VA_ARGS__), __VA_ARGS__)

/** The `Model *` whose task is running on this thread, or NULL if it is not a task of a `Model`.
 * Code deep within a task, such as a hardware layer, finds `self` with it. It needs the
 * TAC_MODEL() or a TAC_DECLARE_MODEL() before it.
 */
#define tac_task_self(Model) ((Model *)tac__task_self(TAC__DECLARATION(Model)))

/** The id of the running task, or 0 in a handler. */
tac_task_id tac_this_task(const void *self);

/** Whether the task has been started, and has not ended. */
bool tac_is_alive(const void *self, tac_task_id task);

/** Ends a task's wait with ::TAC_INTERRUPTED. If it is not waiting, or waits for replies, that ends
 * the next wait that is not satisfied at once.
 * Returns false, and does nothing, if the task has ended or has yet to see an earlier interrupt.
 * If it is also pre-empted before it goes on, it sees both at once, as ::TAC_PREEMPTED.
 */
bool tac_interrupt(const void *self, tac_task_id task, int reason);

/** After ::TAC_INTERRUPTED or ::TAC_PREEMPTED, the reason for the interrupt, or 0 for none. */
int tac_interrupt_reason(const void *self);

/** What is left now of the running task's last sleep or timeout. */
tac_time tac_time_left(const void *self);

/** Ends a task at once, and runs its cleanup; a C++ destructor on its stack does not run. A task
 * that is running ends at its next wait. Returns false if it had ended.
 */
bool tac_kill(const void *self, tac_task_id task);

/** Sets the priority of the running task's later waits. A task starts with 0. Waiters are served
 * highest first, and then in the order in which they came.
 */
void tac_set_priority(const void *self, int priority);

/** Waits for `delay`; for 0, until the next round; for ::TAC_FOREVER, until an interrupt. */
#define tac_sleep(self, delay)                                                             \
    TAC__WAIT(tac__sleep(TAC__MODEL_OF(self), TAC__TIME(delay), TAC__FRAME, TAC__IS_FLAT), \
              TAC__STATUS)

/** Waits until `time`, which is not in the past. */
#define tac_sleep_until(self, time)                                                             \
    TAC__WAIT(tac__sleep_until(TAC__MODEL_OF(self), TAC__TIME(time), TAC__FRAME, TAC__IS_FLAT), \
              TAC__STATUS)

/** `tac_join(self, task, timeout)` waits until a task of the model has ended. */
#define tac_join(self, ...) \
    TAC__SELECT(self, NULL, TAC__TIMEOUT(__VA_ARGS__), tac_joining(TAC__FIRST(__VA_ARGS__)))

/** `tac_wait_for(self, condition, timeout)` waits until an expression is true. That is tested after
 * each handler and each turn of a task of the model, and again as the task goes on, so it holds
 * when the wait returns ::TAC_OK. It must have no side effect.
 */
#define tac_wait_for(self, ...) \
    TAC__SELECT(self, NULL, TAC__TIMEOUT(__VA_ARGS__), tac_seeing(TAC__FIRST(__VA_ARGS__)))

/** `tac_select(self, &chosen, timeout, choice, ...)` waits for the first of several things. With
 * ::TAC_OK it sets the `size_t chosen` to that one's index; the others take nothing. Of those that
 * can be had at once, the first listed wins. The choices are tac_receiving(), tac_getting(),
 * tac_putting(), tac_acquiring(), tac_filling(), tac_draining(), tac_joining() and tac_seeing().
 * The addresses in them may be evaluated more than once.
 */
#define tac_select(self, chosen, timeout, ...) \
    TAC__SELECT(self, chosen, TAC__TIME(timeout), __VA_ARGS__)

/** The most choices of a tac_select(). */
#define TAC_CHOICES_MAX 255

/** tac_join() as a choice. */
#define tac_joining(task) tac__choice_of(TAC__TO_JOIN, NULL, NULL, TAC__ONCE(task), 0)

/** tac_wait_for() as a choice. */
#define tac_seeing(condition) tac__choice_of(TAC__TO_SEE, NULL, NULL, !!(condition), 0)

/** `tac_call(&self->port, &reply, request)` asks on a TAC_SINGLE_REQUEST(), and waits for the
 * reply. That comes within the instant, so there is no timeout. The port needs no TAC_REPLY().
 * As after tac_receive(), any bytes and lists in the reply are the caller's.
 */
#define tac_call(port, ...)                                                                    \
    TAC__CALL_WITH(port, TAC_PORT_SINGLE_REQUEST, "a TAC_SINGLE_REQUEST", TAC__REPLY_OF(port), \
                   NULL, TAC__FIRST(__VA_ARGS__), __VA_ARGS__)

/** `tac_call_all(&self->port, &replies, &count, request)` asks on a TAC_REQUEST(), waits, and is
 * lent the `const Reply *replies`, in the order of connection.
 */
#define tac_call_all(port, replies, ...)                                                 \
    TAC__CALL_WITH(port, TAC_PORT_REQUEST, "a TAC_REQUEST", const TAC__REPLY_OF(port) *, \
                   TAC__FIRST(__VA_ARGS__), replies, __VA_ARGS__)

/** Writes a line for each task that waits: its name, what it waits for, and who holds that. Returns
 * how many there are. `file` may be NULL. For the host, between steps.
 */
size_t tac_write_waits(tac_sim *sim, FILE *file);

#define TAC__SPAWN(member, ...)                                                              \
    __extension__({                                                                          \
        TAC__ARGUMENT(member, tac__given, __VA_ARGS__);                                      \
        tac__spawn(TAC__MEMBER_OF_KIND(member, TAC_PORT_TASKS, "a TAC_TASKS"), &tac__given); \
    })

#define TAC__CALL_WITH(port, kind, name, Reply, count, reply, ...)                              \
    TAC__WAIT(__extension__({                                                                   \
                  static_assert(TAC__POINTS_TO(reply, Reply),                                   \
                                "the variable is not of the type of the reply");                \
                  TAC__ARGUMENT(port, tac__asked, __VA_ARGS__);                                 \
                  tac__call_repliers(TAC__MEMBER_OF_KIND(port, kind, name), &tac__asked, reply, \
                                     count, TAC__IS_FLAT);                                      \
              }),                                                                               \
              tac__collect_replies(reply, count))

/** @cond */
#define tac_this_task(self) tac_this_task(TAC__AS_MODEL(self))
#define tac_is_alive(self, ...) tac_is_alive(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_interrupt(self, ...) tac_interrupt(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_interrupt_reason(self) tac_interrupt_reason(TAC__AS_MODEL(self))
#define tac_time_left(self) tac_time_left(TAC__AS_MODEL(self))
#define tac_kill(self, ...) tac_kill(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_set_priority(self, ...) tac_set_priority(TAC__AS_MODEL(self), __VA_ARGS__)
/** @endcond */

TAC__END_API

#endif
