/* The context switch, for x86-64 System V and for AArch64. It keeps what a call must keep, except
 * the floating-point modes, which belong to the thread as they do for any handler. */
#include "os/fiber.h"

#include <stdint.h>

#ifdef __APPLE__
#define SYMBOL(name) "_" name
#define FUNCTION(name, code)                                                                  \
    __asm__(".text\n.p2align 4\n.private_extern _" name "\n_" name ":\n.cfi_startproc\n" code \
            ".cfi_endproc\n")
#else
#define SYMBOL(name) name
#define FUNCTION(name, code)                                                                 \
    __asm__(".pushsection .text\n.p2align 4\n.globl " name "\n.hidden " name "\n.type " name \
            ", %function\n" name ":\n.cfi_startproc\n" code ".cfi_endproc\n.size " name      \
            ", .-" name "\n.popsection\n")
#endif

/* Where a new context first goes on. Debuggers and unwinders stop there. */
void tac__context_start(void);

#if defined(__x86_64__)

typedef struct {
    uintptr_t r15, r14;
    void *r13;
    tac__entry_point *r12;
    uintptr_t rbx, rbp;
    void (*next)(void);
} saved_registers;

/* It ends with a jump, since the processor would predict a `ret` from the other stack's calls. */
FUNCTION("tac__context_switch", "push %rbp\n push %rbx\n push %r12\n"
                                "push %r13\n push %r14\n push %r15\n"
                                "mov %rsp, (%rdi)\n"
                                "mov %rsi, %rsp\n"
                                "mov %edx, %eax\n"
                                "pop %r15\n pop %r14\n pop %r13\n"
                                "pop %r12\n pop %rbx\n pop %rbp\n"
                                "pop %rcx\n jmp *%rcx\n");

FUNCTION("tac__context_switch_then",
         "push %rcx\n push %r8\n push %r9\n"
         ".cfi_adjust_cfa_offset 24\n"
         "call " SYMBOL("tac__context_switch") "\n"
                                               "mov (%rsp), %rsi\n mov 8(%rsp), %rdi\n"
                                               "call *16(%rsp)\n"
                                               "add $24, %rsp\n"
                                               ".cfi_adjust_cfa_offset -24\n"
                                               "pop %rcx\n jmp *%rcx\n");

FUNCTION("tac__context_start", ".cfi_undefined rip\n"
                               "mov %r13, %rdi\n"
                               "call *%r12\n"
                               "ud2\n");

static saved_registers starting(tac__entry_point *entry, void *argument) {
    return (saved_registers){.r12 = entry, .r13 = argument, .next = tac__context_start};
}

#elif defined(__aarch64__)

typedef struct {
    tac__entry_point *x19;
    void *x20;
    uintptr_t x21_to_x29[9];
    void (*x30)(void);
    double d8_to_d15[8];
} saved_registers;

FUNCTION("tac__context_switch", "sub sp, sp, #160\n"
                                "stp x19, x20, [sp, #0]\n stp x21, x22, [sp, #16]\n"
                                "stp x23, x24, [sp, #32]\n stp x25, x26, [sp, #48]\n"
                                "stp x27, x28, [sp, #64]\n stp x29, x30, [sp, #80]\n"
                                "stp d8, d9, [sp, #96]\n stp d10, d11, [sp, #112]\n"
                                "stp d12, d13, [sp, #128]\n stp d14, d15, [sp, #144]\n"
                                "mov x9, sp\n str x9, [x0]\n"
                                "mov sp, x1\n"
                                "mov w0, w2\n"
                                "ldp x19, x20, [sp, #0]\n ldp x21, x22, [sp, #16]\n"
                                "ldp x23, x24, [sp, #32]\n ldp x25, x26, [sp, #48]\n"
                                "ldp x27, x28, [sp, #64]\n ldp x29, x30, [sp, #80]\n"
                                "ldp d8, d9, [sp, #96]\n ldp d10, d11, [sp, #112]\n"
                                "ldp d12, d13, [sp, #128]\n ldp d14, d15, [sp, #144]\n"
                                "add sp, sp, #160\n"
                                "ret\n");

FUNCTION("tac__context_start", ".cfi_undefined x30\n"
                               "mov x0, x20\n"
                               "blr x19\n"
                               "brk #0\n");

static saved_registers starting(tac__entry_point *entry, void *argument) {
    return (saved_registers){.x19 = entry, .x20 = argument, .x30 = tac__context_start};
}

int tac__context_switch_then(void **from, void *to, int value, tac__sequel *sequel, void *first,
                             void *second) {
    tac__context_switch(from, to, value);
    return sequel(first, second);
}

#else
#error "Tactus has no context switch for this processor"
#endif

// NOLINTNEXTLINE(readability-non-const-parameter): Windows stores `bottom` in the context
void *tac__context_new(char *bottom, char *top, tac__entry_point *entry, void *argument) {
    enum { STACK_ALIGNMENT = 16 };
    (void)bottom;
    saved_registers *saved =
        (saved_registers *)(void *)(top - (uintptr_t)top % STACK_ALIGNMENT) - 1;
    *saved = starting(entry, argument);
    return saved;
}
