/** @file
 * Declaring a type of model, and adding models to a simulation.
 *
 * A model is the user's own struct. Its handlers never run at the same time as each other, but
 * may run on any thread; they must not block, or touch globals or another model's state.
 * Where a call takes `self`, that is the pointer to a model, or to the simulation for the host.
 * A port, a sink, a string, NULL or the address of a pointer does not compile in its place.
 */
#ifndef TACTUS_MODEL_H
#define TACTUS_MODEL_H

#include <tactus/bytes.h>
#include <tactus/detail/declare_handler.h>
#include <tactus/detail/declare_model.h>

TAC__BEGIN_API

/** `TAC_HANDLER(Model, input, T value) { ... }` is called with each value that the input
 * receives, and with `Model *self`. For a `void` input, leave out the last argument.
 */
#define TAC_HANDLER(Model, ...)             \
    TAC__NAME_FIRST(Model, __VA_ARGS__, ~); \
    TAC__BY_ARITY(TAC__HANDLER_, __VA_ARGS__)(Model, __VA_ARGS__)

/** `TAC_ARRAY_HANDLER(Model, inputs, size_t index, T value) { ... }` is a TAC_HANDLER() for an
 * array of inputs that is also told which of them received the value.
 */
#define TAC_ARRAY_HANDLER(Model, inputs, ...) \
    TAC__NAME_MEMBER(Model, inputs);          \
    TAC__BY_ARITY(TAC__ARRAY_HANDLER_, __VA_ARGS__)(Model, inputs, __VA_ARGS__)

/** `TAC_BUILD(Model) { ... }` runs within tac_add(), once the parameters are in `self`. It may
 * add submodels, size port arrays, connect, expose and schedule.
 */
#define TAC_BUILD(Model) TAC__HOOK(Model, build)

/** `TAC_INIT(Model) { ... }` is a handler that runs at the first step, in order of creation. */
#define TAC_INIT(Model) TAC__HOOK(Model, init)

/** `TAC_DROP(Model) { ... }` runs in tac_sim_free(), in reverse order of creation, to free what
 * the model owns. It runs whether or not the simulation ever started.
 */
#define TAC_DROP(Model) TAC__HOOK(Model, drop)

/** `TAC_MODEL(Model, TAC_PORTS(...), TAC_STATE(...));` makes a struct a type of model. Any
 * part may be left out. It follows the handlers and hooks, in one source file of the program.
 */
#define TAC_MODEL(...) TAC__MODEL(__VA_ARGS__, TAC__NO_PART)

/** Lists every port of a model, by name. One that carries a time is listed as `(port, tac_time)`,
 * or as `(port, Request, Reply)`, where `auto` stands for a type that needs no naming.
 */
#define TAC_PORTS(...) (TAC__PORTS_, __VA_ARGS__)

/** Lists the members that handlers change, by name; a time is `(name, tac_time)`. */
#define TAC_STATE(...) (TAC__STATE_, __VA_ARGS__)

/** A part for TAC_MODEL(): the members that building sets and nothing changes, such as a
 * pointer to a submodel, a function or a table. A checkpoint neither saves nor restores them.
 * Each is a name, or an item as in TAC_STATE().
 */
#define TAC_FIXED(...) (TAC__FIXED_, __VA_ARGS__)

/** A part for TAC_MODEL() or TAC_PROGRAM(): the members that configure it, each as
 * `(item, default, "help")`. One of a model counts as TAC_FIXED(), unless it is in TAC_STATE() too.
 *
 * What tac_add() does not name gets its default, so a zero that it names stays zero. It may name
 * one member of a struct, as in `.gains.p = 0`. To name an element replaces the whole array.
 */
#define TAC_PARAMETERS(...) (TAC__PARAMETERS_, __VA_ARGS__)

/** In a header, lets other files add a model whose TAC_MODEL() is elsewhere. */
#define TAC_DECLARE_MODEL(Model) \
    TAC__DECLARE_KINDS(Model) TAC__EXTERN tac__declaration *TAC__MODEL_TYPE(Model)(void)

/** `tac_add(parent, Model, "name", .parameter = value, ...)` adds a model, and returns it.
 *
 * `parent` is the simulation, or a model for a submodel. Members that are not given start as
 * their default, or zero. A name is not empty, and has no dot or control character. For a
 * build hook or the host, while building.
 *
 * The result needs no check. After a mistake it is an inert model, and the first step returns the
 * error. With no memory it is an inert stand-in whose TAC_BUILD() has not run, so ask
 * tac_sim_status() before following a pointer that the hook sets. It is NULL only if there is no
 * memory, and one model of each type would take over ::TAC_STAND_IN_BYTES.
 */
#define tac_add(parent, Model, ...) \
    TAC__BY_ARITY(TAC__ADD_, __VA_ARGS__)(parent, Model, __VA_ARGS__)

/** The memory that a simulation sets aside, so that tac_add() has something to return without any.
 */
#define TAC_STAND_IN_BYTES (1 << 20)

/** The most bytes that the path of a model may have. */
#define TAC_PATH_MAX 255

/** The name `"base[index]"`, valid until the end of the statement. It nests. Any thread. */
#define TAC_INDEXED(base, index) (tac__indexed(base, (size_t)(index)).text)

/** The current time. For the model's own handlers, or the host. */
TAC__INLINE tac_time tac_now(const void *self) {
    return tac__model_of(self)->outbox->now;
}

/** The model's path, such as `"sat.power.battery"`, valid until tac_sim_free(). Any thread. */
TAC__INLINE const char *tac_path(const void *self) {
    return tac__model_of(self)->path;
}

/** Fails the run with ::TAC_ERR_MODEL and this message, once the round is finished. It returns
 * to the caller. For the model's own handlers and its build hook, or the host while building.
 */
void tac_fail(const void *self, const char *format, ...) TAC__PRINTF(2, 3);

/** Copies `size` bytes, ready to be sent or scheduled, with nothing to release.
 *
 * Like bytes that a handler receives, they are lent until it returns; tac_bytes_retain() keeps
 * them longer. The host has them for its next step, or if it is building, until tac_sim_free().
 * For the model's own handlers, or the host.
 */
tac_bytes tac_bytes_of(const void *self, const void *data, size_t size);

/** tac_bytes_of() text that is formatted as by printf, without its terminating zero. */
tac_bytes tac_bytes_printf(const void *self, const char *format, ...) TAC__PRINTF(2, 3);

typedef struct tac__name {
    char text[TAC_PATH_MAX + sizeof "[18446744073709551615]"];
} tac__name;

tac__name tac__indexed(const char *base, size_t index);

/** @cond */
#define tac_now(self) tac_now(TAC__AS_MODEL(self))
#define tac_path(self) tac_path(TAC__AS_MODEL(self))
#define tac_fail(self, ...) tac_fail(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_bytes_of(self, ...) tac_bytes_of(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_bytes_printf(self, ...) tac_bytes_printf(TAC__AS_MODEL(self), __VA_ARGS__)
/** @endcond */

TAC__END_API

#endif
