/* A simulation whose log is kept as text, such as "2 woke; 5 ended", with times in seconds. */
#ifndef TESTS_TASK_DIARY_H
#define TESTS_TASK_DIARY_H

#include "check.h"

#include <stdlib.h>
#include <tactus/tactus.h>

#define SECONDS TAC_SECONDS
#define note(self, ...) tac_log(self, TAC_LOG_INFO, __VA_ARGS__)

static char diary[4096];

static void write_in_diary(const tac_log_line *line, void *context) {
    (void)context;
    size_t used = strlen(diary);
    snprintf(diary + used, sizeof diary - used, "%s%g %s", used ? "; " : "",
             tac_to_seconds(line->time), line->text);
}

static inline tac_sim *sim_with(tac_config config) {
    tac_sim *sim = tac_sim_new(&config);
    diary[0] = '\0';
    tac_set_logger(sim, TAC_LOG_INFO, write_in_diary, NULL);
    return sim;
}

static inline tac_sim *sim_new(void) {
    return sim_with((tac_config){.threads = 1});
}

static inline const char *outcome(tac_status status) {
    return tac_status_name(status) + strlen("TAC_");
}

#define assert_runs(sim)                        \
    do {                                        \
        if (tac_run(sim) != TAC_IDLE)           \
            fail_msg("%s", tac_sim_error(sim)); \
    } while (0)

/* Runs it until it is idle, compares its diary, and frees it. */
#define assert_story(sim, story)           \
    do {                                   \
        assert_runs(sim);                  \
        assert_string_equal(diary, story); \
        tac_sim_free(sim);                 \
    } while (0)

#define assert_fails(sim, status, message)            \
    do {                                              \
        assert_int_equal(tac_run(sim), status);       \
        assert_contains(tac_sim_error(sim), message); \
        tac_sim_free(sim);                            \
    } while (0)

static inline const char *waits_of(tac_sim *sim) {
    static char text[1024];
    text[0] = '\0';
    FILE *file = fmemopen(text, sizeof text, "w");
    tac_write_waits(sim, file);
    fclose(file);
    return text;
}

#endif
