/* What TAC_PROGRAM and its hooks expand to. */
#ifndef TACTUS_DETAIL_PROGRAM_H
#define TACTUS_DETAIL_PROGRAM_H

#include <tactus/model.h>
#include <tactus/sim.h>

typedef struct tac__setting {
    const void *initial;
    const char *const *help, *const *value_name;
} tac__setting;

/* Some members of the program's struct, with a setting for each field of `type`. */
typedef struct tac__settings {
    const tac_type *type; /* NULL when there are none */
    const tac__setting *items;
} tac__settings;

typedef void tac__bench_hook(tac_sim *sim, void *self);
typedef tac__bench_hook tac__summary_hook;

typedef struct tac__test {
    const char *program, *name;
    tac__bench_hook *body;
    int order;
    struct tac__test *next;
} tac__test;

/* The TAC_TESTs of this source file. */
static tac__test *tac__tests TAC__UNUSED;

typedef struct tac__program_spec {
    size_t size;
    tac__settings parameters, options;
    tac__bench_hook *bench;
    tac__summary_hook *summary;
    tac__drop_hook *drop;
    const char *name;
    const tac__test *tests; /* those of other programs among them */
    const void *blank;      /* as of a model */
} tac__program_spec;

#ifdef __cplusplus
template <class Program> struct tac__bench_tag {};
template <class Program> struct tac__summary_tag {};
#endif

/* The last parameter is for TAC__AS_MODEL. */
#define TAC__PROGRAM_HOOK(Program, stage)                                                 \
    static void Program##_at_##stage(tac_sim *sim, Program *self, Program *tac__program); \
    static void tac__##stage##_thunk_##Program(tac_sim *sim, void *self) {                \
        Program##_at_##stage(sim, (Program *)self, NULL);                                 \
    }                                                                                     \
    TAC__DEFINE_HOOK(Program, stage, tac__##stage##_thunk_##Program)                      \
    static void Program##_at_##stage(tac_sim *sim TAC__UNUSED, TAC__SELF(Program),        \
                                     Program *tac__program TAC__UNUSED)

/* Its parts work as those of TAC_MODEL. */
#define TAC__PROGRAM(Program, first, second, ...)                 \
    TAC__DEFAULT_HOOK(Program, summary)                           \
    TAC__DEFAULT_HOOK(Program, drop)                              \
    static tac__program_spec tac__TAC_PROGRAM_##Program(void) {   \
        tac__program_spec spec = {sizeof(Program),                \
                                  {NULL, NULL},                   \
                                  {NULL, NULL},                   \
                                  TAC__HOOK_OF(Program, bench),   \
                                  TAC__HOOK_OF(Program, summary), \
                                  TAC__HOOK_OF(Program, drop),    \
                                  #Program,                       \
                                  tac__tests,                     \
                                  TAC__BLANK_IF_ANY(Program)};    \
        TAC__MODEL_PART(OF_PROGRAM, Program, first)               \
        TAC__MODEL_PART(OF_PROGRAM, Program, second)              \
        return spec;                                              \
    }                                                             \
    TAC__REQUIRE_STORABLE(Program, #Program)

#define TAC__NO_PART_OF_PROGRAM(Program, ...)
#define TAC__PARAMETERS_OF_PROGRAM(Program, ...) TAC__SETTINGS(parameters, Program, __VA_ARGS__)
#define TAC__OPTIONS_OF_PROGRAM(Program, ...) TAC__SETTINGS(options, Program, __VA_ARGS__)

#define TAC__SETTINGS(id, Program, ...)                                                          \
    typedef Program TAC__OWNER(id);                                                              \
    TAC__REQUIRE_SHORT(__VA_ARGS__)                                                              \
    TAC__EACH(TAC__DECLARE_SETTING, id, __VA_ARGS__)                                             \
    static const tac_field TAC__FIELDS(id)[] = {TAC__EACH(TAC__SETTING_FIELD, id, __VA_ARGS__)}; \
    static const tac__setting id##_items[] = {TAC__EACH(TAC__SETTING, id, __VA_ARGS__)};         \
    TAC__DEFINE_TYPE(id, Program, TAC_KIND_STRUCT, false, false, TAC__COUNT(__VA_ARGS__),        \
                     TAC__FIELDS(id), NULL);                                                     \
    spec.id.type = &id;                                                                          \
    spec.id.items = id##_items;

#define TAC__INITIAL_OF(id, item) TAC__PASTE(TAC__PART(id, item), _initial)

/* A default may be in braces, so it is never taken apart from the texts that follow it. */
#define TAC__DECLARE_SETTING(id, entry)                                                        \
    static_assert(TAC__COUNT entry >= 3, "a parameter or an option is (item, default, help)"); \
    TAC__CALL(TAC__DECLARE_SETTING_, id, TAC__UNWRAP entry)
// clang-format off
#define TAC__DECLARE_SETTING_(id, item, ...)                                \
    TAC__CHECK_DEFAULT(item)(TAC__FIRST(__VA_ARGS__))                       \
    TAC__DECLARE_MEMBER(id, item)                                           \
    _Pragma("GCC diagnostic push")                                          \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")      \
    static const struct {                                                   \
        __typeof__(TAC__LVALUE(id, item)) value;                            \
        const char *help, *value_name;                                      \
    } TAC__INITIAL_OF(id, item) = {__VA_ARGS__};                            \
    _Pragma("GCC diagnostic pop")
// clang-format on

#define TAC__SETTING_FIELD(id, entry) TAC__MEMBER_FIELD(id, TAC__FIRST entry)

#define TAC__SETTING(id, entry) TAC__SETTING_(TAC__INITIAL_OF(id, TAC__FIRST entry))
#define TAC__SETTING_(given) {&given.value, &given.help, &given.value_name},

/* C would cut `.until = 8.5` to 8 ns. So the arguments also initialise this twin of tac_program,
 * in which a pointer takes any integer, but no floating number. C++ refuses it by itself. */
typedef struct tac__program_twin {
    const char *about;
    alignas(tac_time) struct tac__a_time_such_as_TAC_SECONDS *until;
    alignas(tac_time) const char *epoch;
    tac_config config;
} tac__program_twin;

// clang-format off
#ifdef __cplusplus
#define TAC__CHECK_UNTIL(...) (void)0
#else
#define TAC__CHECK_UNTIL(...)                                                    \
    __extension__({                                                              \
        static_assert(sizeof(tac__program_twin) == sizeof(tac_program), "");     \
        _Pragma("GCC diagnostic push")                                           \
        _Pragma("GCC diagnostic ignored \"-Wint-conversion\"")                   \
        TAC__ALLOW_ANY_NULL                                                      \
        (void)sizeof((tac__program_twin){__VA_ARGS__}); /* NOLINT(*-to-ptr) */   \
        _Pragma("GCC diagnostic pop")                                            \
    })
#endif
#ifdef __clang__
#define TAC__ALLOW_ANY_NULL _Pragma("clang diagnostic ignored \"-Wnon-literal-null-conversion\"")
#else
#define TAC__ALLOW_ANY_NULL
#endif
// clang-format on

#define TAC__MAIN_ONE(argc, argv, Program) tac__main(argc, argv, tac__TAC_PROGRAM_##Program(), NULL)
#define TAC__MAIN_MANY(argc, argv, Program, ...)         \
    (TAC__CHECK_UNTIL(__VA_ARGS__),                      \
     tac__main(argc, argv, tac__TAC_PROGRAM_##Program(), \
               (const tac_program *)TAC__INITIAL(tac_program, __VA_ARGS__)))

#endif
