/* Whatever is read as a time or a date prints as text that reads back the same. */
#include <stdlib.h>
#include <string.h>
#include <tactus/time_text.h>

static bool time_reads_back(const char *text) {
    tac_time time;
    tac_time again;
    return tac_time_parse(text, &time, &(tac_error){0}) != TAC_OK ||
           (tac_time_parse(tac_time_text(time).text, &again, NULL) == TAC_OK && again == time);
}

static bool date_reads_back(const char *text) {
    tac_date date;
    tac_date again;
    return tac_date_parse(text, &date, &(tac_error){0}) != TAC_OK ||
           (tac_date_parse(tac_date_text(date).text, &again, NULL) == TAC_OK &&
            again.seconds == date.seconds && again.nanoseconds == date.nanoseconds);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    if (!time_reads_back(text) || !date_reads_back(text))
        abort();
    free(text);
    return 0;
}
