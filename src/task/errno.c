/* Apart, since <tactus/task.h> defines errno by this function. */
#include <errno.h>
#include <tactus/detail/task.h>

/* The empty assembly keeps an optimiser of the whole program from finding that it is constant. */
__attribute__((noinline)) int *tac__errno(void) {
    __asm__ volatile("");
    return &errno;
}
