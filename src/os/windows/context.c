/* The context switch for Windows on x86-64. Besides what a call must keep, a context has the bounds
 * of its stack and its list of handlers, which the system looks for in the thread's block when it
 * handles an exception. */
#include "os/fiber.h"

#include <stdint.h>

#ifndef __x86_64__
#error "Tactus has no context switch for this processor"
#endif

typedef struct {
    char xmm6_to_xmm15[160];
    uintptr_t exception_list;
    char *stack_base, *stack_limit, *deallocation_stack;
    uintptr_t r15, r14;
    void *r13;
    tac__entry_point *r12;
    uintptr_t rsi, rdi, rbx, rbp;
    void (*next)(void);
} saved_registers;

#define EACH_VECTOR(line) ".irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n" line "\n.endr\n"

__asm__(".text\n.p2align 4\n.globl tac__context_switch\n"
        "tac__context_switch:\n"
        "push %rbp\n push %rbx\n push %rdi\n push %rsi\n"
        "push %r12\n push %r13\n push %r14\n push %r15\n"
        "mov %gs:0x30, %r9\n"
        "push 0x1478(%r9)\n push 0x10(%r9)\n push 0x8(%r9)\n push (%r9)\n"
        "sub $160, %rsp\n"                                  //
        EACH_VECTOR("movups %xmm\\n, 16 * (\\n - 6)(%rsp)") //
        "mov %rsp, (%rcx)\n"
        "mov %rdx, %rsp\n"
        "mov %r8d, %eax\n"                                  //
        EACH_VECTOR("movups 16 * (\\n - 6)(%rsp), %xmm\\n") //
        "add $160, %rsp\n"
        "pop (%r9)\n pop 0x8(%r9)\n pop 0x10(%r9)\n pop 0x1478(%r9)\n"
        "pop %r15\n pop %r14\n pop %r13\n pop %r12\n"
        "pop %rsi\n pop %rdi\n pop %rbx\n pop %rbp\n"
        "pop %rcx\n jmp *%rcx\n");

/* Where a new context first goes on. It has no caller, and makes room for its callee's arguments.
 */
void tac__context_start(void);

__asm__(".text\n.p2align 4\n.globl tac__context_start\n.seh_proc tac__context_start\n"
        "tac__context_start:\n"
        "push $0\n"
        "sub $40, %rsp\n.seh_stackalloc 40\n.seh_endprologue\n"
        ".seh_handler tac__crash_on_fiber, @except\n"
        "mov %r13, %rcx\n"
        "call *%r12\n"
        "ud2\n"
        ".seh_endproc\n");

int tac__context_switch_then(void **from, void *to, int value, tac__sequel *sequel, void *first,
                             void *second) {
    tac__context_switch(from, to, value);
    return sequel(first, second);
}

void *tac__context_new(char *bottom, char *top, tac__entry_point *entry, void *argument) {
    enum { STACK_ALIGNMENT = 16 };
    top -= (uintptr_t)top % STACK_ALIGNMENT;
    saved_registers *saved = (saved_registers *)(void *)top - 1;
    *saved = (saved_registers){.exception_list = UINTPTR_MAX, /* the end of one */
                               .stack_base = top,
                               .stack_limit = bottom,
                               .deallocation_stack = bottom,
                               .r12 = entry,
                               .r13 = argument,
                               .next = tac__context_start};
    return saved;
}
