/* A program whose first model crashes at 3 s. */
#include <stdlib.h>
#include <tactus/main.h>
#include <tactus/tactus.h>

typedef enum { NEVER, ABORT, BAD_ADDRESS, RECURSION, EXIT } Crash;
TAC_ENUM(Crash, NEVER, ABORT, BAD_ADDRESS, RECURSION, EXIT);

typedef struct {
    TAC_INPUT(void) tick;
    Crash how;
} Clock;

#ifdef _WIN32
#include <windows.h>

/* Wine ignores SetThreadStackGuarantee(), so this puts the guard where Windows would have it. */
static void guard_stack(void) {
    MEMORY_BASIC_INFORMATION stack = {0};
    VirtualQuery(&stack, &stack, sizeof stack);
    VirtualProtect((char *)stack.AllocationBase + (128 << 10), 1, PAGE_READWRITE | PAGE_GUARD,
                   &(DWORD){0});
}
#else
static void guard_stack(void) {}
#endif

static int descend(const volatile int *above) {
    volatile int frame[256] = {*above};
    return frame[0] ? descend(frame) + frame[1] : 0;
}

TAC_HANDLER(Clock, tick) {
    static const char constant[] = "read only";
    char *volatile forbidden = (char *)constant;
    if (tac_now(self) < TAC_SECONDS(3))
        return;
    if (self->how == ABORT)
        abort();
    if (self->how == EXIT)
        exit(3);
    if (self->how == BAD_ADDRESS)
        *forbidden = 0;
    if (self->how == RECURSION) {
        guard_stack();
        descend(&(int){1});
    }
}

TAC_MODEL(Clock, TAC_PORTS(tick), TAC_FIXED(how));

typedef struct {
    Crash how;
    unsigned clocks;
} Falling;

TAC_BENCH(Falling) {
    for (unsigned i = 0; i < self->clocks; i++) {
        Clock *clock = tac_add(sim, Clock, TAC_INDEXED("clock", i), .how = i ? NEVER : self->how);
        tac_schedule(&clock->tick, tac_every(TAC_MS(i ? 20 : 10)));
    }
}

TAC_PROGRAM(Falling, TAC_PARAMETERS(((how, Crash), NEVER, "How the first clock crashes"),
                                    (clocks, 1, "How many islands there are")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Falling, .until = TAC_MS(3100));
}
