/** @file
 * The standard command line, from the library `tactus_cli`. It includes `<tactus/tactus.h>`.
 *
 * A program is a struct of the user's. Some members are parameters or options, which the command
 * line sets; the others start as zero, and hold what a run needs, such as sinks. Every run has a
 * struct of its own. Several may be built at once on different threads, so hooks use no globals.
 */
#ifndef TACTUS_MAIN_H
#define TACTUS_MAIN_H

/* gcc then reports a mistake at the user's own line, and not in each macro that it went through. */
#if !defined __clang__ && !defined TAC__SHOW_MACROS && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif

#include <tactus/detail/program.h>
#include <tactus/tactus.h>

TAC__BEGIN_API

/** `TAC_BENCH(Program) { ... }` builds the bench into `tac_sim *sim`, from `Program *self`.
 * It refuses a value with `tac_fail(sim, ...)`. As in a build hook, it may schedule, but not step.
 */
#define TAC_BENCH(Program) TAC__PROGRAM_HOOK(Program, bench)

/** `TAC_SUMMARY(Program) { ... }` may print results, from `sim` and `self`. It is called after a
 * run that did not fail, unless that run is one of many. `tac_fail(sim, ...)` fails the run.
 */
#define TAC_SUMMARY(Program) TAC__PROGRAM_HOOK(Program, summary)

/** `TAC_PROGRAM(Program, TAC_PARAMETERS(...), TAC_OPTIONS(...));` makes a struct a program. Either
 * part may be left out. It follows TAC_BENCH() and, if there are any, TAC_SUMMARY() and a
 * TAC_DROP(), which runs once the simulation is freed.
 *
 * `--set name=value` sets a parameter: a number, bool, enum, time, string or ::tac_distribution, or
 * an optional one. Here an item is as in TAC_STRUCT().
 *
 * After `--restore`, a changed parameter is refused if the old value would live on in any of these.
 * To find out, the bench is run on the side with the old values and the new, with no sinks, files
 * or bridges, for up to 10,000 instants; or beyond 100 models, for a million over their number.
 * All else that handlers worked out from it is the run's history, and stays.
 *
 * - A member of TAC_STATE() that building or the model's init handler sets from it.
 * - One that a handler first sets from it in those instants, and that is not set again.
 * - An observable, a task's argument or another model's member that gets it at the start, and has
 *   not changed since.
 * - The period of an event, or the time of one that the start schedules and that is still to come.
 * - Any fixed member of a model whose handler has begun a periodic event, unless that event's
 *   period equals a time among the model's unchanged members.
 */
#define TAC_PROGRAM(...) TAC__PROGRAM(__VA_ARGS__, TAC__NO_PART, TAC__NO_PART, ~)

/** Lists the members that are options of the program's own, as `(item, default, "help", "VALUE")`.
 * The member `log_file` is then `--log-file VALUE`. A `bool` takes no value, and leaves that out.
 * One that has the name of a standard option takes its place.
 */
#define TAC_OPTIONS(...) (TAC__OPTIONS_, __VA_ARGS__)

/** What a program says of itself. Any member may be left out. */
typedef struct tac_program {
    const char *about; /**< A sentence for `--help`. */
    /** The default of `--until`, such as `TAC_SECONDS(1.5)`. Zero runs until nothing is left. */
    tac_time until;
    const char *epoch; /**< The date at time zero, as tac_date_parse() reads it. */
    tac_config config; /**< The settings that the options start from. */
} tac_program;

/** `return tac_main(argc, argv, Program, .about = "...", ...);` does what the command line says.
 *
 * The last arguments initialise a ::tac_program. The result is 0; 1 if the run failed; 2 for a bad
 * option or value; or 128 plus the signal that cut the run short. The cause is on standard error.
 * Until it returns, it handles SIGINT, SIGTERM and SIGHUP, unless they are ignored, and it ignores
 * SIGPIPE and SIGXFSZ. For the main thread.
 *
 * No output may be the same file as an input or another output, under any name, except `--save`
 * over the file of `--restore`. A restored run is refused a `--series` or `--record` file that goes
 * back to before the restore. If a handler crashes or exits, traces are complete as far as every
 * island had come.
 */
#define tac_main(argc, argv, ...) TAC__BY_ARITY(TAC__MAIN_, __VA_ARGS__)(argc, argv, __VA_ARGS__)

int tac__main(int argc, char **argv, tac__program_spec spec, const tac_program *program);

TAC__END_API

#endif
