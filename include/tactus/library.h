/** @file
 * Libraries of models, and using models by name. It includes `<tactus/main.h>`.
 *
 * What the compiler checks for tac_add() or tac_connect() is checked here at the call, against the
 * descriptions. A model that is added by name is like any other, and as fast.
 *
 * A path names a port, such as `"sat.wheels.torque[2]"`, or is a name from tac_serve(). Each call
 * is for whoever may make the call that it stands for, and reports a mistake as that does.
 */
#ifndef TACTUS_LIBRARY_H
#define TACTUS_LIBRARY_H

#include <tactus/detail/library.h>

TAC__BEGIN_API

/** @name Making a library
 * @{ */

/** `TAC_LIBRARY("What it is.", TAC_EXPORT(...), ...);` lists what a library offers. It stands once
 * among the sources of CMake's `tactus_add_library()`.
 */
#define TAC_LIBRARY(about, ...) TAC__LIBRARY(about, __VA_ARGS__)

/** Offers a type of model, with a sentence of help. */
#define TAC_EXPORT(Model, help) TAC__EXPORT(Model, false, help)

/** TAC_EXPORT() for a type whose code keeps globals, such as firmware. Each model of it runs in a
 * private copy of the library. A checkpoint refuses it unless it has TAC_SAVE() and TAC_LOAD().
 * Its submodels are in the same copy, and must leave the globals to it.
 */
#define TAC_EXPORT_WITH_GLOBALS(Model, help) TAC__EXPORT(Model, true, help)

/** `TAC_EXPORT_BENCH(Program, .about = "...", ...)` offers a whole bench, whose TAC_PROGRAM() is in
 * the same file. The last arguments initialise a ::tac_program.
 */
#define TAC_EXPORT_BENCH(Program, ...) TAC__EXPORT_BENCH(Program, __VA_ARGS__)

/** @}
 * @name Loading
 * @{ */

/** Makes the types and benches of the library at `path` known to the simulation, until it is freed.
 *
 * Loading runs the library's code, so it must be trusted. One that was built for another minor
 * version or resolution is refused. The program links `tactus::host`, or the shared libraries.
 */
tac_status tac_load(tac_sim *sim, const char *path);

/** `tac_offer(sim, TAC_EXPORT(...), ...)` does the same for what the program has itself. Returns
 * a status.
 */
#define tac_offer(sim, ...) TAC__OFFER(sim, __VA_ARGS__)

/** Prints the known types and benches, with their ports, parameters and help. */
tac_status tac_describe(tac_sim *sim, FILE *file);

/** @}
 * @name Values
 * @{ */

/** A value for a port or a parameter whose type is found at the call. It refers to what it was
 * made from, until the end of the enclosing block; in C++, of the statement.
 */
typedef struct tac_value {
    /** Replaces the valid `type` at `place`, or says why not. Another language gives its own. */
    tac_status (*store)(const struct tac_value *value, const tac_type *type, void *place,
                        tac_error *error);
    const void *data;     /**< For `store`. */
    const tac_type *type; /**< For `store`. */
} tac_value;

/** A value as a person types it, such as `"25s"` or `"On"`. */
tac_value tac_value_from_text(const char *text);

/** The value at `data`. It fits only where the description is the same, field by field. */
tac_value tac_value_of(const tac_type *type, const void *data);

/** tac_value_from_text(). */
#define TAC_TEXT(text) tac_value_from_text(text)

/** `TAC_VALUE(double, 4.5e-6)` or `TAC_VALUE(Point, {1, 2})`, for anything that TAC_TYPE() takes.
 */
#define TAC_VALUE(Type, ...) tac_value_of(TAC_TYPE(Type), TAC__ADDRESS_OF(Type, __VA_ARGS__))

/** The value for a `void` port. */
#define TAC_NOTHING TAC_VALUE(tac_nothing, {0})

/** One parameter of a model or a bench. */
typedef struct tac_parameter {
    const char *name; /**< A described member, or a part of one such as `"gains[2].p"`. */
    tac_value value;  /**< What it is to start as. */
} tac_parameter;

/** @}
 * @name Building
 * A type or bench that two libraries both have is named with its library: `"espresso.Pump"` is that
 * of `libespresso.so`.
 * @{ */

/** `tac_add_named(parent, "Pump", "pump", {"flow", TAC_TEXT("2")}, ...)` is tac_add(). It returns
 * the model, or NULL if it cannot be made.
 */
#define tac_add_named(parent, type, ...) \
    TAC__WITH_PARAMETERS(tac_add_named_with, (TAC__AS_MODEL(parent), type), __VA_ARGS__)

/** tac_add_named() with an array of parameters. */
const void *tac_add_named_with(const void *parent, const char *type, const char *name,
                               const tac_parameter *parameters, size_t count);

/** `tac_add_bench(sim, "Mission", {"altitude", TAC_TEXT("600")}, ...)` runs that TAC_BENCH(), and
 * returns a status. A NULL name stands for the only bench that is known. Its epoch and seed hold
 * unless the simulation has its own; its other settings are left to tac_find_bench().
 * As with `--set`, a parameter may also be a member of one of its models, whose value is text.
 * A restore refuses other parameters than the saved run's, unless it allows changes.
 */
#define tac_add_bench(sim, ...) TAC__WITH_PARAMETERS(tac_add_bench_with, (sim), __VA_ARGS__)

/** tac_add_bench() with an array of parameters. */
tac_status tac_add_bench_with(tac_sim *sim, const char *name, const tac_parameter *parameters,
                              size_t count);

/** What a bench says of itself, or NULL after a mistake. It lasts as long as the simulation. */
const tac_program *tac_find_bench(tac_sim *sim, const char *name);

/** tac_connect(). The ports' types must be described alike, field by field. */
tac_connection tac_connect_paths(tac_sim *sim, const char *from, const char *to);

/** `tac_watch_path(sim, "pump.flow", &sink)` is tac_watch(), but returns a status. A time's
 * type is named in a fourth argument. For the name of a served sink, it is that sink.
 */
#define tac_watch_path(sim, path, ...) \
    TAC__BY_ARITY(TAC__WATCH_PATH_, __VA_ARGS__)(sim, path, __VA_ARGS__)

/** @}
 * @name Running
 * @{ */

/** tac_schedule_keyed(). `key` may be NULL. */
tac_status tac_schedule_path(tac_sim *sim, const char *path, tac_when when, tac_value value,
                             tac_key *key);

/** tac_process(). */
tac_status tac_process_path(tac_sim *sim, const char *path, tac_value value);

/** tac_query(), for a reply that is a `Type`. */
#define tac_query_path(sim, path, request, Type, reply) \
    tac__query_path(sim, path, request, TAC_TYPE(Type), TAC__EXACTLY(Type *, reply))

/** Copies the `Type` at a path such as `"sat.battery.cells[2].volts"`: a part of a model's
 * described members or of an observable's value. Any ::tac_bytes in it are lent until the next
 * step. Returns a status. For the host, between steps, and after a failure too.
 */
#define tac_read_path(sim, path, Type, variable) \
    tac__read_path(sim, path, TAC_TYPE(Type), TAC__EXACTLY(Type *, variable))

/** Steps until the sink holds at least `count` values, and returns ::TAC_OK. If it does not by
 * `deadline`, it ends as tac_run_until() does; or for ::TAC_TIME_MAX, as tac_run() does.
 */
#define tac_run_until_held(sink, count, deadline) \
    tac__run_until_held(TAC__SINK(sink), count, TAC__TIME(deadline))

/** @} */

tac_status tac__query_path(tac_sim *sim, const char *path, tac_value request,
                           const tac_type *reply_type, void *reply);

TAC__END_API

#endif
