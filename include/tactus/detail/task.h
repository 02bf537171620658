/* What the members, bodies and waits of tasks expand to. */
#ifndef TACTUS_DETAIL_TASK_H
#define TACTUS_DETAIL_TASK_H

#include <tactus/detail/flat_case.h>
#include <tactus/query.h>
#include <tactus/statistic.h>

/* Where the C++ runtime keeps the exceptions that this thread is handling. Its ABI defines it. */
#ifdef __cpp_exceptions
namespace __cxxabiv1 {   /* NOLINT(*-reserved-identifier, cert-dcl*) */
struct __cxa_eh_globals; /* NOLINT(*-reserved-identifier, cert-dcl*) */
extern "C" __cxa_eh_globals *__cxa_get_globals() noexcept; /* NOLINT(*-reserved-*, cert-dcl*) */
} // namespace __cxxabiv1
#define TAC__FIND_EXCEPTIONS []() -> void * { return __cxxabiv1::__cxa_get_globals(); }
#else
#define TAC__FIND_EXCEPTIONS NULL
#endif

TAC__BEGIN_API

/* Members. */

/* Places in order of rank, and then of arrival. */
typedef struct tac__waitlist {
    struct tac__place *first, *newest;
} tac__waitlist;

/* Finds things by their numbers. */
typedef struct tac__index {
    struct tac__numbered **buckets;
    size_t count, capacity;
} tac__index;

typedef struct tac__stored_items {
    struct tac__stored *oldest, *newest, *spare;
} tac__stored_items;

/* The start of a store, a mailbox, a container, a resource and a line. */
typedef struct tac__waitable {
    tac__port port;
    tac__waitlist takers, givers; /* those who hold a resource are its givers */
    uint64_t last_number;
    union {
        tac__index index;
        tac__stored_items items;
    };
    bool is_serving;
} tac__waitable;

typedef struct tac__task_port {
    tac__port port;
    struct tac__model_tasks *shared; /* in the model's first such member only */
} tac__task_port;

enum { TAC__TASK_WORDS = 14 };

/* Bodies. */

/* Where a flat task is, during one turn. */
typedef struct tac__flat {
    tac_status status;
    bool is_resuming, is_waiting, sleeps;
    tac_time delay;
} tac__flat;

/* Where its turn ends. A sleep is left to the caller, which spares the commonest wait a call. */
typedef struct tac__pause {
    int point;
    int sleeps;
    tac_time delay;
} tac__pause;

TAC__INLINE tac__pause tac__pause_at(int point, const tac__flat *flat) {
    tac__pause pause = {point, flat && flat->sleeps, flat ? flat->delay : 0};
    return pause;
}

/* Goes on from wait number `point`, or from the top for 0, and returns the wait at which it stops
 * or 0 at the end. For `-point` it only stores the text of that wait. */
typedef tac__pause tac__flat_body(void *self, void *argument, int point, tac_status status,
                                  const char **text);
typedef void tac__task_body(void *self, void *argument);

enum { TAC__NO_SUCH_WAIT = -1 };

typedef struct tac__task_spec {
    tac__task_body *body;
    tac__flat_body *flat_body;
    tac__task_body *const *cleanup;
    void *(*find_exceptions)(void); /* NULL unless the body is C++ */
} tac__task_spec;

void *tac__task_self(tac__declaration *declare);
uint64_t tac__spawn(tac__port *member, const void *argument);

/* Waits. */

typedef enum tac__want {
    TAC__TO_GET,
    TAC__TO_PUT,
    TAC__TO_ACQUIRE,
    TAC__TO_DRAIN,
    TAC__TO_FILL,
    TAC__TO_JOIN,
    TAC__TO_SEE,
} tac__want;

/* One thing that a task may wait for. */
typedef struct tac__choice {
    tac__want want;
    tac__port *port;
    void *value;     /* to be got or put */
    uint64_t number; /* of units; a task's id; or whether a condition holds */
    double amount;
} tac__choice;

/* Two results that no user sees: a flat task is to return; a choice is to be made again. */
#define TAC__SUSPENDED ((tac_status)30)
#define TAC__AGAIN ((tac_status)31)

tac_status tac__sleep_on_stack(tac__model *model, tac_time delay);

/* `is_flat` says that the call is within a TAC_WAIT(). */
tac_status tac__select(tac__model *model, const tac__choice *choices, size_t count, size_t *chosen,
                       tac_time timeout, bool is_flat, bool is_again);
tac_status tac__call_repliers(tac__port *port, const void *request, void *reply, size_t *count,
                              bool is_flat);

/* These hand a flat task what it waited for. */
tac_status tac__collect(void *value, uint64_t shape);
tac_status tac__collect_replies(void *reply, size_t *count);

/* Never called. In a flat body a tac__flat hides the first, and within a TAC_WAIT() a pointer to
 * that hides the second, whose address unoptimised C++ otherwise takes. */
void tac__turn(void);
TAC__INLINE void tac__frame(void) {}

TAC__INLINE tac_status tac__sleep(tac__model *model, tac_time delay, tac__flat *flat,
                                  bool is_flat) {
    if (!is_flat)
        return tac__sleep_on_stack(model, delay);
    flat->sleeps = true;
    flat->delay = delay;
    return TAC__SUSPENDED;
}

TAC__INLINE tac_status tac__sleep_until(tac__model *model, tac_time time, tac__flat *flat,
                                        bool is_flat) {
    bool is_relative = time >= 0 && time != TAC_TIME_NEVER;
    return tac__sleep(model, is_relative ? time - model->outbox->now : time, flat, is_flat);
}

TAC__INLINE bool tac__is_resuming(const tac__flat *flat) {
    return flat && flat->is_resuming;
}

TAC__INLINE tac_status tac__flat_status(const tac__flat *flat) {
    return flat ? flat->status : TAC_OK;
}

TAC__INLINE tac_status tac__note_wait(tac__flat *flat, tac_status status) {
    if (flat)
        flat->is_waiting |= status == TAC__SUSPENDED;
    return status;
}

TAC__INLINE tac__choice tac__choice_of(tac__want want, tac__port *port, const void *value,
                                       uint64_t number, double amount) {
    tac__choice choice = {want, port, (void *)value, number, amount};
    return choice;
}

TAC__END_API

#ifdef __cplusplus

inline tac__flat *tac__frame_in(tac__flat *flat) {
    return flat;
}
template <class Function> constexpr tac__flat *tac__frame_in(Function *) {
    return nullptr;
}
#define TAC__FRAME tac__frame_in(tac__frame)

template <class Model, class T, class Given>
void tac__call_body(void (*body)(Model *, Given), Model *self, T *argument) {
    if constexpr (std::is_same_v<Given, T *>)
        body(self, argument);
    else
        body(self, *argument);
}
#define TAC__CALL_BODY(body, Model, T) tac__call_body(body, (Model *)tac__self, (T *)tac__argument)

#else

#define TAC__FRAME _Generic(tac__frame, tac__flat * : tac__frame, default : (tac__flat *)0)
#define TAC__CALL_BODY(body, Model, T)                                                            \
    body((Model *)tac__self, __builtin_choose_expr(TAC__SAME(__typeof__(body), void(Model *, T)), \
                                                   *(T *)tac__argument, (T *)tac__argument))

#endif

/* A local that crosses a wait is uninitialised after it. gcc sees that only when it optimises, and
 * not for a loop's counter once it has propagated constants. Before gcc 12 the attribute would
 * discard the options of the command line. */
// clang-format off
#ifdef __cplusplus
#define TAC__REFUSE_JUMPS /* the language does */
#else
#define TAC__REFUSE_JUMPS _Pragma("GCC diagnostic error \"-Wjump-misses-init\"")
#endif

#if defined(__clang__) || __GNUC__ < 12
#define TAC__SHOW_LOCALS
#elif defined(__OPTIMIZE__)
#define TAC__SHOW_LOCALS __attribute__((optimize("no-tree-ccp")))
#else
#define TAC__SHOW_LOCALS __attribute__((optimize("Og")))
#endif

#ifdef __clang__
#define TAC__REFUSE_LOCALS                                                                         \
    _Pragma("clang diagnostic error \"-Wuninitialized\"")                                          \
    _Pragma("clang diagnostic error \"-Wconditional-uninitialized\"")
#else
#define TAC__REFUSE_LOCALS                                                                         \
    TAC__REFUSE_JUMPS                                                                              \
    _Pragma("GCC diagnostic error \"-Wuninitialized\"")                                            \
    _Pragma("GCC diagnostic error \"-Wmaybe-uninitialized\"")                                      \
    TAC__SHOW_LOCALS
#endif
// clang-format on

#define TAC__IS_FLAT                                                      \
    __extension__({                                                       \
        static_assert(TAC__SAME(__typeof__(tac__turn), tac__flat) ==      \
                          TAC__SAME(__typeof__(tac__frame), tac__flat *), \
                      "a flat task waits only within TAC_WAIT()");        \
        TAC__SAME(__typeof__(tac__turn), tac__flat);                      \
    })

/* A flat task comes back to the same expression, and then evaluates only `end`. */
#define TAC__WAIT(begin, end) \
    (tac__is_resuming(TAC__FRAME) ? (end) : tac__note_wait(TAC__FRAME, begin))
#define TAC__STATUS tac__flat_status(TAC__FRAME)

/* From `last` or `last, timeout`. */
#define TAC__TIMEOUT(...) TAC__TIME(TAC__SECOND(__VA_ARGS__, TAC_FOREVER))

#define TAC__MODEL_OF(self) tac__model_of(TAC__AS_MODEL(self))

#define TAC__MEMBER_OF_KIND(member, kinds, name) \
    TAC__PORT_OF_KIND(member, kinds, "this call needs " name)

/* The size and the alignment of the member's values, in one number. */
#define TAC__SHAPE(size, alignment) ((uint64_t)(size) << 8 | (alignment))
#define TAC__SHAPE_OF(member) \
    TAC__SHAPE(sizeof(TAC__VALUE_OF(member)), alignof(TAC__VALUE_OF(member)))

/* The address of a variable for one of the member's values, or NULL. */
#define TAC__WRONG_VARIABLE "the variable is not of the type that the member holds"
#ifdef __cplusplus
template <class T, class Given> void *tac__destination(Given given) {
    static_assert(std::is_same_v<Given, T *> || std::is_same_v<Given, decltype(NULL)> ||
                      std::is_null_pointer_v<Given>,
                  TAC__WRONG_VARIABLE);
    if constexpr (std::is_same_v<Given, T *>)
        return given;
    return nullptr;
}
#define TAC__DESTINATION(member, value) tac__destination<TAC__VALUE_OF(member)>(value)
#else
#define TAC__DESTINATION(member, value)                                                     \
    __extension__({                                                                         \
        TAC__REQUIRE(TAC__MAY_POINT_TO(value, TAC__VALUE_OF(member)), TAC__WRONG_VARIABLE); \
        (void *)(value);                                                                    \
    })
#endif

/* The choices are evaluated again whenever a condition among them is to be tested, and then only
 * conditions and destinations count. */
#define TAC__SELECT(self, chosen, timeout, ...)                                            \
    __extension__({                                                                        \
        tac_status tac__outcome;                                                           \
        bool tac__is_again = tac__is_resuming(TAC__FRAME);                                 \
        do {                                                                               \
            const tac__choice tac__choices[] = {__VA_ARGS__};                              \
            tac__outcome = tac__select(TAC__MODEL_OF(self), tac__choices,                  \
                                       sizeof tac__choices / sizeof *tac__choices, chosen, \
                                       TAC__ONCE(timeout), TAC__IS_FLAT, tac__is_again);   \
            tac__is_again = true;                                                          \
        } while (tac__outcome == TAC__AGAIN);                                              \
        tac__note_wait(TAC__FRAME, tac__outcome);                                          \
    })
#define TAC__ONCE(number) (tac__is_again ? 0 : (number))

/* Declaring a body. The slot of its handler has a function that stores its tac__task_spec. */

#define TAC__BODY(Model, member) Model##_task_##member
#define TAC__CLEANUP_OF(Model, member) tac__cleanup_##Model##_##member

#define TAC__REQUIRE_TASK(Model, member)                           \
    TAC__NAME_MEMBER(Model, member);                               \
    static_assert(TAC__IS(TAC__SAMPLE(Model, member), TAC__TASKS), \
                  #Model "." #member " is not a tac_task or a TAC_TASKS")

#define TAC__DESCRIBE_TASK(Model, member, body, flat_body)                                  \
    static void tac__describe_##Model##_##member(tac__model *tac__none TAC__UNUSED,         \
                                                 tac__exchange *tac__asked) {               \
        const tac__task_spec tac__spec = {body, flat_body, &TAC__CLEANUP_OF(Model, member), \
                                          TAC__FIND_EXCEPTIONS};                            \
        *(tac__task_spec *)tac__asked->replies = tac__spec;                                 \
    }                                                                                       \
    TAC__DEFINE_HANDLER(Model, member, NULL, tac__describe_##Model##_##member, NULL, NULL)

/* Declares `function`, and `thunk`, which calls it. */
#define TAC__BODY_ONE(function, thunk, Model, member)                     \
    TAC__REQUIRE_VOID(Model, member);                                     \
    static void function(TAC__SELF(Model));                               \
    static void thunk(void *tac__self, void *tac__argument TAC__UNUSED) { \
        function((Model *)tac__self);                                     \
    }
#define TAC__BODY_MANY(function, thunk, Model, member, argument)                            \
    static void function(TAC__SELF(Model), argument);                                       \
    static_assert(                                                                          \
        TAC__SAME(__typeof__(function), void(Model *, TAC__VALUE_AT(Model, member))) ||     \
            TAC__SAME(__typeof__(function), void(Model *, TAC__VALUE_AT(Model, member) *)), \
        "the parameter does not match " #Model "." #member);                                \
    static void thunk(void *tac__self, void *tac__argument) {                               \
        typedef TAC__VALUE_AT(Model, member) tac__Argument;                                 \
        TAC__CALL_BODY(function, Model, tac__Argument);                                     \
    }

#define TAC__HEAD_ONE(Model, member) TAC__SELF(Model)
#define TAC__HEAD_MANY(Model, member, argument) TAC__SELF(Model), argument TAC__UNUSED

#define TAC__TASK(Model, member, ...)                                                  \
    TAC__REQUIRE_TASK(Model, member);                                                  \
    static tac__task_body *TAC__CLEANUP_OF(Model, member);                             \
    TAC__BY_ARITY(TAC__BODY_, __VA_ARGS__)                                             \
    (TAC__BODY(Model, member), TAC__THUNK(Model, member), Model, __VA_ARGS__)          \
        TAC__DESCRIBE_TASK(Model, member, TAC__THUNK(Model, member), NULL) static void \
        TAC__BODY(Model, member)(TAC__BY_ARITY(TAC__HEAD_, __VA_ARGS__)(Model, __VA_ARGS__))

#define TAC__CLEANUP(Model, member, ...)                                                \
    TAC__BY_ARITY(TAC__BODY_, __VA_ARGS__)                                              \
    (Model##_after_##member, tac__after_##Model##_##member, Model, __VA_ARGS__)         \
        __attribute__((constructor)) static void tac__attach_##Model##_##member(void) { \
        TAC__CLEANUP_OF(Model, member) = tac__after_##Model##_##member;                 \
    }                                                                                   \
    static void Model##_after_##member(TAC__BY_ARITY(TAC__HEAD_, __VA_ARGS__)(Model, __VA_ARGS__))

/* A flat body is one switch, with a case for each wait. They are numbered from the body's start, so
 * that edits elsewhere in the file change nothing. */

#define TAC__LOCALS_ONE(Model, member) TAC__REQUIRE_VOID(Model, member)
#define TAC__LOCALS_MANY(Model, member, locals)                                      \
    static_assert(TAC__SAME(void(locals), void(TAC__VALUE_AT(Model, member) *)),     \
                  "a flat task takes a pointer to the type of " #Model "." #member); \
    locals TAC__UNUSED = (TAC__VALUE_AT(Model, member) *)tac__argument

/* The most values of __COUNTER__ that a flat body may use. */
#define TAC__LAST_POINT 1000

// clang-format off
#define TAC__FLAT_TASK(Model, member, ...)                                                         \
    TAC__REQUIRE_TASK(Model, member);                                                              \
    static tac__task_body *TAC__CLEANUP_OF(Model, member);                                         \
    static tac__flat_body TAC__BODY(Model, member);                                                \
    TAC__DESCRIBE_TASK(Model, member, NULL, TAC__BODY(Model, member))                              \
    _Pragma("GCC diagnostic push")                                                                 \
    TAC__REFUSE_LOCALS                                                                             \
    static tac__pause TAC__BODY(Model, member)(void *tac__self, void *tac__argument TAC__UNUSED,   \
                                        int tac__point, tac_status tac__status,                    \
                                        const char **tac__text TAC__UNUSED) {                      \
        enum { tac__first_point = __COUNTER__ };                                                   \
        tac__flat tac__turn TAC__UNUSED = {tac__status, false, false, false, 0};                   \
        TAC__SELF(Model) = (Model *)tac__self;                                                     \
        TAC__BY_ARITY(TAC__LOCALS_, __VA_ARGS__)(Model, __VA_ARGS__);                              \
        switch (tac__point) {                                                                      \
        default:                                                                                   \
            return tac__pause_at(TAC__NO_SUCH_WAIT, NULL);                                         \
        case 0:

#define TAC__END                                                                                   \
        }                                                                                          \
        static_assert(__COUNTER__ - tac__first_point <= TAC__LAST_POINT, "too many waits");        \
        return tac__pause_at(0, NULL);                                                             \
    }                                                                                              \
    _Pragma("GCC diagnostic pop")                                                                  \
    struct tac__semicolon

#define TAC__FLAT_WAIT(counter, text, ...)                                                         \
    do {                                                                                           \
        tac__turn.is_resuming = tac__turn.is_waiting = false;                                      \
        if (false) {                                                                               \
        case tac__first_point - (counter):                                                         \
            *tac__text = __extension__ text;                                                       \
            return tac__pause_at(0, NULL);                                                         \
        TAC__WAIT_CASE (counter) - tac__first_point:                                               \
            tac__turn.is_resuming = true;                                                          \
        }                                                                                          \
        {                                                                                          \
            tac__flat *tac__frame = &tac__turn;                                                    \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        if (tac__turn.is_waiting)                                                                  \
            return tac__pause_at((counter) - tac__first_point, &tac__turn);                        \
    } while (false)
// clang-format on

#endif
