/* What the macros of library.h expand to. */
#ifndef TACTUS_DETAIL_LIBRARY_H
#define TACTUS_DETAIL_LIBRARY_H

#include <tactus/main.h>
#include <tactus/version.h>

TAC__BEGIN_API

/* A type of model, or else a bench. */
typedef struct tac__export {
    const char *name;
    tac__declaration *(*type)(void);
    bool has_globals;
    tac__program_spec (*bench)(void);
    tac_program program; /* of a type, only `about` */
} tac__export;

typedef struct tac__exports {
    const char *about;
    const tac__export *items;
    size_t count;
} tac__exports;

/* What a library was built for. Every version must be able to read it, so it never changes. */
typedef struct tac__library_head {
    char mark[16]; /* by which it is found in a file that cannot be loaded */
    char version[32];
    int64_t units_per_second;
    uint64_t file; /* identifies the file that was loaded; the loader sets it */
} tac__library_head;

#define TAC__LIBRARY_MARK "\177tactus library"

/* The two names that a library exports. */
extern tac__library_head tac__this_library;
tac__exports tac__exports_of_this_library(void);

tac_status tac__offer(tac_sim *sim, const tac__export *items, size_t count);
tac_status tac__watch_path(tac_sim *sim, const char *path, tac__port *handle, unsigned kind,
                           const tac__layout *layout);
tac_status tac__read_path(tac_sim *sim, const char *path, const tac_type *type, void *variable);
tac_status tac__run_until_held(const tac__port *handle, size_t count, tac_time deadline);

TAC__END_API

// clang-format off
#define TAC__EXPORT(Model, has_globals, help) \
    {#Model, TAC__MODEL_TYPE(Model), has_globals, NULL, {.about = (help)}}
#define TAC__EXPORT_BENCH(Program, ...) \
    {#Program, NULL, false, tac__TAC_PROGRAM_##Program, {__VA_ARGS__}}
// clang-format on

#ifdef __cplusplus
#define TAC__ADDRESS_OF(Type, ...) tac__address<Type>(__VA_ARGS__)
#define TAC__LIST_EXPORTS(...)                                            \
    TAC__IGNORE_MISSING_FIELDS                                            \
    __extension__ static const tac__export tac__listed[] = {__VA_ARGS__}; \
    TAC__STOP_IGNORING
#define TAC__PARAMETER_LIST(...) std::data(std::initializer_list<tac_parameter>{__VA_ARGS__})
#define TAC__PARAMETER_COUNT(...) std::initializer_list<tac_parameter>{__VA_ARGS__}.size()
#include <initializer_list>
#include <iterator>
#else
#define TAC__ADDRESS_OF(Type, ...) ((const Type[1]){__VA_ARGS__})
#define TAC__LIST_EXPORTS(...) static const tac__export tac__listed[] = {__VA_ARGS__};
#define TAC__PARAMETER_LIST(...) ((const tac_parameter[]){__VA_ARGS__})
#define TAC__PARAMETER_COUNT(...) (sizeof TAC__PARAMETER_LIST(__VA_ARGS__) / sizeof(tac_parameter))
#endif

#define TAC__LIBRARY(about, ...)                                                                \
    tac__exports tac__exports_of_this_library(void) {                                           \
        TAC__LIST_EXPORTS(__VA_ARGS__)                                                          \
        tac__exports tac__all = {about, tac__listed, sizeof tac__listed / sizeof *tac__listed}; \
        return tac__all;                                                                        \
    }                                                                                           \
    tac__library_head tac__this_library = {TAC__LIBRARY_MARK, TAC_VERSION, TAC_SECONDS(1), 0}

#define TAC__OFFER(sim, ...)                                                    \
    __extension__({                                                             \
        TAC__LIST_EXPORTS(__VA_ARGS__)                                          \
        tac__offer(sim, tac__listed, sizeof tac__listed / sizeof *tac__listed); \
    })

/* Calls `function(first..., name, parameters, count)`. */
#define TAC__WITH_PARAMETERS(function, first, ...) \
    TAC__BY_ARITY(TAC__WITH_PARAMETERS_, __VA_ARGS__)(function, first, __VA_ARGS__)
#define TAC__WITH_PARAMETERS_ONE(function, first, name) function(TAC__UNWRAP first, name, NULL, 0)
#define TAC__WITH_PARAMETERS_MANY(function, first, name, ...)           \
    function(TAC__UNWRAP first, name, TAC__PARAMETER_LIST(__VA_ARGS__), \
             TAC__PARAMETER_COUNT(__VA_ARGS__))

#define TAC__WATCH_PATH_ONE(sim, path, sink) TAC__WATCH_PATH(sim, path, sink, inferred)
#define TAC__WATCH_PATH_MANY(sim, path, sink, Type) TAC__WATCH_PATH(sim, path, sink, (named, Type))
#define TAC__WATCH_PATH(sim, path, sink, item)                                       \
    __extension__({                                                                  \
        typedef TAC__VALUE_OF(sink) tac__Value;                                      \
        const tac__layout tac__held = TAC__LAYOUT(tac__Value, item);                 \
        tac__watch_path(sim, path, TAC__SINK(sink), TAC__KIND_OF(sink), &tac__held); \
    })

#endif
