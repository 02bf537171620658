#include "os/stack.h"

#include "os/crash.h"
#include "os/pages.h"
#include "os/windows/system.h"

#include <stdatomic.h>
#include <string.h>

size_t tac__stacks_page_size(void) {
    return TAC__PAGE;
}

void *tac__stacks_map(size_t size) {
    return tac__pages_new(size);
}

void tac__stacks_unmap(void *start, size_t size) {
    tac__pages_free(start, size);
}

/* Every frame touches its pages in order, so the highest page is enough to catch an overflow. The
 * handler runs on the stack that overflowed, in the room between that page and the lowest. */
int tac__stacks_guard(void *start) {
    DWORD before;
    char *highest = (char *)start + TAC__GUARD_SIZE - TAC__PAGE;
    bool is_made = VirtualProtect(start, TAC__PAGE, PAGE_NOACCESS, &before) &&
                   VirtualProtect(highest, TAC__PAGE, PAGE_READWRITE | PAGE_GUARD, &before);
    return is_made ? 0 : UV_ENOMEM;
}

static _Atomic(tac__overflow_namer *) name_overflow;

static LONG WINAPI handle_fault(EXCEPTION_POINTERS *exception) {
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    const char *parts[TAC__OVERFLOW_PARTS] = {0};
    bool is_in_guard = record->ExceptionCode == STATUS_GUARD_PAGE_VIOLATION ||
                       record->ExceptionCode == STATUS_STACK_OVERFLOW;
    if (!is_in_guard ||
        !atomic_load(&name_overflow)((const void *)record->ExceptionInformation[1], parts))
        return EXCEPTION_CONTINUE_SEARCH;
    for (size_t i = 0; i < TAC__OVERFLOW_PARTS && parts[i]; i++)
        WriteFile(GetStdHandle(STD_ERROR_HANDLE), parts[i], (DWORD)strlen(parts[i]), &(DWORD){0},
                  NULL);
    tac__crash_of_overflow();
    return EXCEPTION_CONTINUE_SEARCH;
}

void tac__stacks_watch(tac__overflow_namer *namer) {
    if (!atomic_exchange(&name_overflow, namer))
        AddVectoredExceptionHandler(TRUE, handle_fault);
}
