/* Whatever a file of parameters sets prints as text that reads back the same. */
#include "cli/parameters.h"

#include "type/type.h"

#include <stdlib.h>

typedef enum { SLOW, FAST } Pace;
TAC_ENUM(Pace, SLOW, FAST);

typedef struct {
    bool is_set;
    int16_t value;
} Limit;
TAC_OPTIONAL(Limit, is_set, value);

typedef struct {
    tac_bytes note;
    tac_duration period;
    double gain;
    Pace pace;
    Limit limit;
    bool is_loud;
    char label[8];
} Study;

TAC_BENCH(Study) {}

TAC_PROGRAM(Study, TAC_PARAMETERS((note, {0}, ""), ((period, tac_duration), 0, ""), (gain, 0, ""),
                                  ((pace, Pace), SLOW, ""), ((limit, Limit), {0}, ""),
                                  (is_loud, false, ""), (label, "", "")));

static const char *text_of(tac__buffer *text, const tac_field *field, const Study *study) {
    tac__setting_add_text(text, field->type, tac__field_of(field, study));
    return tac__buffer_text(text);
}

static bool reads_back(const tac_field *field, Study *study) {
    tac__buffer before = {0};
    tac__buffer after = {0};
    const char *text = text_of(&before, field, study);
    bool is_same = !tac_parse_value(field->type, text, (char *)study + field->offset, NULL) &&
                   strcmp(text, text_of(&after, field, study)) == 0;
    tac__buffer_free(&before);
    tac__buffer_free(&after);
    return is_same;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tac__command command = {.spec = tac__TAC_PROGRAM_Study()};
    const tac_type *type = command.spec.parameters.type;
    Study study = {0};
    tac__run run = {.command = &command, .self = &study};
    char *text = memcpy(calloc(size + 1, 1), data, size);
    if (tac__parameter_file_parse(&run, text, size, &run.error) && !*run.error.message)
        abort();
    for (size_t i = 0; type && i < type->count; i++)
        if (!reads_back(&type->fields[i], &study))
            abort();
    tac__value_release(type, &study);
    tac__buffer_free(&run.assignments);
    free(text);
    return 0;
}
