/* libuv's file functions, with no loop. */
#ifndef TACTUS_OS_FILE_CALL_H
#define TACTUS_OS_FILE_CALL_H

#include <uv.h>

/* Calls one of libuv's file functions, and waits for its result. */
#define TAC__FS(function, ...)                                                 \
    __extension__({                                                            \
        uv_fs_t call_request;                                                  \
        int result = uv_fs_##function(NULL, &call_request, __VA_ARGS__, NULL); \
        uv_fs_req_cleanup(&call_request);                                      \
        result;                                                                \
    })

/* As much of the data as one read or write can take. */
static inline uv_buf_t tac__file_piece(const char *data, size_t size) {
    enum { LONGEST = 1 << 30 };
    return uv_buf_init((char *)data, size < LONGEST ? (unsigned)size : LONGEST);
}

#endif
