/* Mapped files are absent: only tactus_mpi uses them, and Open MPI does not run on Windows. */
#include "os/pages.h"

#include <malloc.h>
#include <windows.h>

void *tac__pages_new(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void tac__pages_free(void *block, size_t size) {
    (void)size;
    VirtualFree(block, 0, MEM_RELEASE);
}

/* Huge pages take a privilege that few users have. */
void tac__pages_prepare(void *block, size_t size) {
    (void)block;
    (void)size;
}

void tac__heap_trim(void) {
    _heapmin();
}
