/* Arrivals by a timetable, and from a file. */
#include "parts/shop.h"

#include <unistd.h>

TEST(each_period_has_its_own_poisson_count) {
    const double rates[] = {20, 0, 0.25, 5};
    tac_sim *sim = seeded(0);
    tac_add(sim, ShopSource, "in", .rates = TAC_TIMETABLE(TAC_HOURS(1), rates));
    tac_series_start(sim, TAC_MINUTES(30));
    tac_run_until(sim, TAC_HOURS(4 * 2000));
    tac_results *results = tac_results_new(sim);
    tac_series series = tac_results_series(results);
    for (size_t half = 0; half < 8; half++) {
        tac_tally counts = {0};
        for (size_t i = half; i < series.periods; i += 8)
            tac_tally_add(&counts, series.values[i]);
        double mean = rates[half / 2] / 2;
        assert_near(counts.mean, mean, 4 * sqrt(mean / 2000));
        assert_near(counts.squares / 2000, mean, 0.25 * mean);
    }
    tac_results_free(results);
    tac_sim_free(sim);
}

TEST(rare_arrivals_skip_whole_cycles_and_none_never_come) {
    const double rare[] = {0, 1e-7};
    const double none[] = {0, 0};
    tac_sim *sim = seeded(0);
    ShopSource *seldom = tac_add(sim, ShopSource, "a", .rates = TAC_TIMETABLE(TAC_MS(1), rare));
    ShopSource *never = tac_add(sim, ShopSource, "b", .rates = TAC_TIMETABLE(TAC_MS(1), none));
    Jobs jobs;
    tac_watch(&seldom->out, &jobs);
    tac_run_until(sim, TAC_SECONDS(2e7));
    assert_near((double)seldom->created.count, 1000, 120);
    assert_int_equal(never->created.count, 0);
    for (ShopJob job; tac_take(&jobs, &job);)
        assert_int_equal(job.created / TAC_MS(1) % 2, 1);
    tac_sim_free(sim);
}

typedef struct {
    int size;
    tac_duration talk;
} Call;
TAC_STRUCT(Call, size, (talk, tac_duration));
TAC_QUEUEING(Phone, Call);

/* Each job as "seconds:priority:size:talk", or else the error. */
static const char *replayed(const char *contents) {
    static char told[TAC_MESSAGE_SIZE];
    char path[] = "/tmp/arrivals-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    fputs(contents, file);
    fclose(file);
    tac_sim *sim = seeded(0);
    TAC_FIFO(PhoneJob) jobs;
    tac_watch(&tac_add(sim, PhoneSource, "in", .file = path, .payload = {.size = 7})->out, &jobs);
    unlink(path);
    tac_run(sim);
    snprintf(told, sizeof told, "%s", tac_sim_error(sim));
    for (PhoneJob job; !tac_sim_status(sim) && tac_take(&jobs, &job);)
        snprintf(told + strlen(told), sizeof told - strlen(told), "%g:%d:%d:%g ",
                 tac_to_seconds(job.created), (int)job.priority, job.payload.size,
                 tac_to_seconds(job.payload.talk));
    tac_sim_free(sim);
    return told;
}

TEST(a_file_is_read_as_people_save_it) {
    static const char *const forms[] = {
        "time,priority,size,talk\n90,0,7,0\n5400.5,2,3,4min\n5400.5,0,7,0\n",
        "\xEF\xBB\xBFMonday\r\n\r\nTalk;Agent; TIME ;Size;Priority\r\n;Al;0:01:30;;\r\n;;;;\r\n"
        "240s;\"B;o\";01:30:00.5;3;2\r\n;;1h30m0.5s",
        "time\tpriority\tsize\ttalk\n2030-01-31 00:01:30\n2030-01-31T01:30:00.5\t2\t3\t4m\n"
        "2030-01-31 01:30:00.5\n",
    };
    for (size_t i = 0; i < LENGTH(forms); i++)
        assert_string_equal(replayed(forms[i]), "90:0:7:0 5400.5:2:3:240 5400.5:0:7:0 ");
    assert_string_equal(replayed("time\n8:30\n"), "30600:0:7:0 ");
    assert_string_equal(replayed("time\n12:05 AM\n12:00:01pm\n8:30 PM\n"),
                        "300:0:7:0 43201:0:7:0 73800:0:7:0 ");
    assert_string_equal(replayed("time,agent\n47486s,Zo\xEB\n"), "47486:0:7:0 ");
    assert_string_equal(replayed("time,talker,size,size (cm)\n1,Al,2,3\n"), "1:0:2:0 ");
    assert_string_equal(replayed("time\n"), "");
}

TEST(a_bad_file_is_refused_with_its_line) {
    assert_contains(replayed("time\n5\n4\n"), ":3: 4 is before the row above");
    assert_contains(replayed("time\n-1\n"), "before the start");
    assert_contains(replayed("time;size\n1,5;2\n"), "\"1,5\" is not a time: save numbers with a");
    assert_contains(replayed("time\n13:30 PM\n"), "is not a time");
    assert_contains(replayed("time\n8:30 P\n"), "is not a time");
    assert_contains(replayed("time\n8:30:75\n"), "is not a time");
    assert_contains(replayed("time\n8:75\n"), "is not a time");
    assert_contains(replayed("time,size\n1,big\n"), ":2: size: \"big\" is not an integer");
    assert_contains(replayed("time\n47556.3334\n47556.5425\n"), "numbers of days");
    assert_contains(replayed("time\n47486\n47487\n47519\n"), "numbers of days");
    assert_contains(replayed("time,Talk (min)\n1,4\n"), "the column \"Talk (min)\" just talk");
    assert_contains(replayed("time,size[kg]\n1,4\n"), "the column \"size[kg]\" just size");
    assert_contains(replayed("when\n1\n"), "time");
    assert_refuses("absent.csv", ShopSource, "a", .file = "absent.csv");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_period_has_its_own_poisson_count),
        cmocka_unit_test(rare_arrivals_skip_whole_cycles_and_none_never_come),
        cmocka_unit_test(a_file_is_read_as_people_save_it),
        cmocka_unit_test(a_bad_file_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
