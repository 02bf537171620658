#include "os/crash.h"

#include "os/windows/system.h"

#include <signal.h>
#include <stdatomic.h>

enum { STACK_SIZE = 128 << 10, PATIENCE_MS = 10000, ABORTED = 3 };

static tac__crash_handler *_Atomic last_words;
static LPTOP_LEVEL_EXCEPTION_FILTER earlier_filter;
static _Atomic(DWORD) first_code;
static _Thread_local bool has_crashed;

/* The crash may have left a lock taken, such as that of malloc(). */
static DWORD WINAPI die_in_a_while(void *unused) {
    (void)unused;
    Sleep(PATIENCE_MS);
    TerminateProcess(GetCurrentProcess(), first_code);
    return 0;
}

static void on_crash(DWORD code, const char *cause) {
    bool is_first = atomic_compare_exchange_strong(&first_code, &(DWORD){0}, code);
    tac__crash_handler *handler = last_words;
    if (handler && !has_crashed) {
        has_crashed = true;
        if (is_first)
            CreateThread(NULL, 0, die_in_a_while, NULL, 0, NULL);
        handler(cause, is_first);
        if (!is_first)
            die_in_a_while(NULL);
    }
    TerminateProcess(GetCurrentProcess(), first_code);
}

static void on_abort(int number) {
    (void)number;
    on_crash(ABORTED, "Aborted");
}

static const char *cause_of(DWORD code) {
    switch (code) {
    case EXCEPTION_ACCESS_VIOLATION:
        return "Access violation";
    case EXCEPTION_STACK_OVERFLOW:
        return "Stack overflow";
    case EXCEPTION_INT_DIVIDE_BY_ZERO:
    case EXCEPTION_INT_OVERFLOW:
        return "Arithmetic exception";
    case EXCEPTION_ILLEGAL_INSTRUCTION:
        return "Illegal instruction";
    default:
        return NULL;
    }
}

void tac__crash_of_overflow(void) {
    on_crash(EXCEPTION_STACK_OVERFLOW, cause_of(EXCEPTION_STACK_OVERFLOW));
}

/* The earlier filter is the program's own, or that of MinGW, which calls its signal handlers. */
static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
    LONG verdict = earlier_filter ? earlier_filter(exception) : EXCEPTION_CONTINUE_SEARCH;
    DWORD code = exception->ExceptionRecord->ExceptionCode;
    if (verdict == EXCEPTION_CONTINUE_SEARCH && cause_of(code))
        on_crash(code, cause_of(code));
    return verdict;
}

/* As the first frame of a thread does. */
EXCEPTION_DISPOSITION tac__crash_on_fiber(EXCEPTION_RECORD *record, void *frame, CONTEXT *context,
                                          void *dispatcher) {
    (void)frame;
    (void)dispatcher;
    LONG verdict = UnhandledExceptionFilter(&(EXCEPTION_POINTERS){record, context});
    if (verdict == EXCEPTION_EXECUTE_HANDLER)
        TerminateProcess(GetCurrentProcess(), record->ExceptionCode);
    return verdict == EXCEPTION_CONTINUE_EXECUTION ? ExceptionContinueExecution
                                                   : ExceptionContinueSearch;
}

static void replace_abort_action(void (*from)(int), void (*to)(int)) {
    void (*old)(int) = signal(SIGABRT, to);
    if (old != from)
        signal(SIGABRT, old);
}

void tac__crashes_catch(tac__crash_handler *handler) {
    last_words = handler;
    tac__crash_stack_open();
    earlier_filter = SetUnhandledExceptionFilter(on_exception);
    replace_abort_action(SIG_DFL, on_abort);
}

void tac__crashes_release(void) {
    replace_abort_action(on_abort, SIG_DFL);
    SetUnhandledExceptionFilter(earlier_filter);
    last_words = (tac__crash_handler *)0;
}

/* Here the handler runs in a part of the thread's own stack that is kept for it. */
void *tac__crash_stack_open(void) {
    if (last_words)
        SetThreadStackGuarantee(&(ULONG){STACK_SIZE});
    return NULL;
}

void tac__crash_stack_close(void *stack) {
    (void)stack;
}
