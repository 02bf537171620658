/* A day at a call centre. How many agents must the day shift have, so that 80% of callers are
 * answered within 20 seconds? That share is `agents.within_limit`.
 *
 *     call_centre --sweep agents=12:17 --precision agents.within_limit=1%
 *     call_centre --runs 100 --sweep agents=14,15 --baseline agents=14
 *     call_centre --runs 100 --series day.csv --every 1h
 *     call_centre --set 'talk=normal(4min, 2min, min=20s)' --set calls=monday.csv
 */
#include <tactus/library.h>
#include <tactus/tactus.h>

TAC_QUEUEING(Phone, tac_nothing);

typedef struct {
    unsigned agents, evening_agents, night_agents;
    tac_distribution talk, patience;
    char calls[256];
} Centre;

static const double calls_by_hour[24] = {8,   5,   4,   4,   6,   12, 25, 45, 120, 180, 210, 200,
                                         160, 170, 190, 170, 110, 85, 70, 55, 40,  30,  20,  12};

TAC_BENCH(Centre) {
    PhoneSource *calls = *self->calls
                             ? tac_add(sim, PhoneSource, "calls", .file = self->calls)
                             : tac_add(sim, PhoneSource, "calls",
                                       .rates = TAC_TIMETABLE(TAC_HOURS(1), calls_by_hour));
    const double by_shift[] = {self->night_agents, self->agents, self->evening_agents};
    PhoneServers *agents =
        tac_add(sim, PhoneServers, "agents", .shifts = TAC_TIMETABLE(TAC_HOURS(8), by_shift),
                .service = self->talk, .patience = self->patience, .wait_limit = TAC_SECONDS(20),
                .percentiles = true);
    tac_connect(&calls->out, &agents->in);
}

TAC_PROGRAM(Centre,
            TAC_PARAMETERS((agents, 14, "Agents from 8:00 to 16:00"),
                           (evening_agents, 7, "Agents from 16:00 to midnight"),
                           (night_agents, 3, "Agents from midnight to 8:00"),
                           (talk, TAC_DISTRIBUTION(ERLANG, 2, 240), "How long a call lasts"),
                           (patience, TAC_DISTRIBUTION(EXPONENTIAL, 120),
                            "How long a caller waits"),
                           (calls, "", "A CSV file of calls, to replay in place of random ones")));

#define A_DAY .about = "A day at a call centre.", .until = TAC_DAYS(1)

TAC_LIBRARY("A call centre.", TAC_EXPORT_BENCH(Centre, A_DAY));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Centre, A_DAY);
}
