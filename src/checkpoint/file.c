#include "checkpoint/file.h"

#include "checkpoint/format.h"
#include "os/file_call.h"

enum { FIRST_READ = 64 << 10 };

static int read_while(uv_file file, tac__buffer *contents,
                      bool (*wants_more)(const void *data, size_t size)) {
    while (wants_more(contents->data, contents->size)) {
        char *end = tac__buffer_room(contents, FIRST_READ);
        if (!end)
            return UV_ENOMEM;
        uv_buf_t room = tac__file_piece(end, contents->capacity - contents->size);
        int count = TAC__FS(read, file, &room, 1, -1);
        if (count <= 0)
            return count;
        contents->size += (size_t)count;
    }
    return 0;
}

static int read_file(const char *path, tac__buffer *contents,
                     bool (*wants_more)(const void *data, size_t size)) {
    uv_file file = TAC__FS(open, path, UV_FS_O_RDONLY, 0);
    if (file < 0)
        return file;
    int code = read_while(file, contents, wants_more);
    TAC__FS(close, file);
    return code;
}

static bool lacks_head(const void *data, size_t size) {
    tac__head head;
    tac_error ignored;
    return tac__frame_may_go_on(data, size) && !tac__head_peek(&head, data, size, &ignored);
}

int tac__checkpoint_read(const char *path, tac__buffer *contents) {
    return read_file(path, contents, tac__frame_may_go_on);
}

int tac__checkpoint_read_head(const char *path, tac__buffer *contents) {
    return read_file(path, contents, lacks_head);
}
