/* `tactus show`, and `tactus diff` of checkpoints. */
#include "tool/checkpoints.h"

#include "base/error.h"
#include "checkpoint/format.h"
#include "os/libc.h"

#include <uv.h>

/* The tag that marks a file as CBOR cannot start any text. */
bool tac__is_checkpoint(const char *path) {
    enum { FIRST_BYTE = 0xD9, SECOND_BYTE = 0xD9 };
    uv_fs_t request;
    bool is_regular =
        uv_fs_stat(NULL, &request, path, NULL) == 0 && S_ISREG(request.statbuf.st_mode);
    uv_fs_req_cleanup(&request);
    FILE *file = is_regular ? tac__fopen(path, false) : NULL;
    if (!file)
        return false;
    bool is_cbor = getc(file) == FIRST_BYTE && getc(file) == SECOND_BYTE;
    fclose(file);
    return is_cbor;
}

#ifdef TACTUS_WITH_CHECKPOINT

#include "checkpoint/contents.h"
#include "tool/commands.h"

static bool load(const char *path, tac__buffer *labelled, tac_error *error) {
    tac__buffer contents = {0};
    int code = tac__checkpoint_read(path, &contents);
    if (code)
        tac__error_set(error, TAC_ERR_IO, "%s", uv_strerror(code));
    else
        tac__checkpoint_label((tac__span){contents.data, contents.size}, labelled, error);
    tac__buffer_free(&contents);
    if (error->status)
        tac__error_within(error, "cannot read %s", path);
    return !error->status;
}

bool tac__show_checkpoint(FILE *out, const char *path, tac_error *error) {
    tac__buffer labelled = {0};
    tac__buffer json = {0};
    if (load(path, &labelled, error)) {
        tac__cbor_reader whole = tac__cbor_open(labelled.data, labelled.size, error);
        if (tac__json_add_cbor(&json, &whole, true)) {
            fwrite(json.data, 1, json.size, out);
            putc('\n', out);
        }
    }
    tac__buffer_free(&json);
    tac__buffer_free(&labelled);
    return !error->status;
}

typedef struct {
    tac__comparison comparison;
    FILE *out;
} printing;

static bool print_difference(tac__comparison *comparison, const char *name, const char *first,
                             const char *second) {
    FILE *out = ((printing *)comparison)->out;
    tac__print_safely(out, name);
    fprintf(out, ": %s -> %s\n", first ? first : "(none)", second ? second : "(none)");
    return !ferror(out);
}

bool tac__diff_checkpoints(FILE *out, const char *first, const char *second, tac_error *error) {
    tac__buffer labelled[2] = {{0}};
    printing self = {{.found = print_difference}, out};
    bool agree = load(first, &labelled[0], error) && load(second, &labelled[1], error) &&
                 tac__checkpoints_compare(&self.comparison, &labelled[0], &labelled[1], error) &&
                 self.comparison.count == 0;
    if (agree)
        fputs("The checkpoints agree.\n", out);
    tac__buffer_free(&labelled[0]);
    tac__buffer_free(&labelled[1]);
    return agree;
}

#else

bool tac__show_checkpoint(FILE *out, const char *path, tac_error *error) {
    (void)out;
    tac__error_set(error, TAC_ERR_STATE, "cannot read %s: this build lacks tactus_checkpoint",
                   path);
    return false;
}

bool tac__diff_checkpoints(FILE *out, const char *first, const char *second, tac_error *error) {
    (void)second;
    return tac__show_checkpoint(out, first, error);
}

#endif
