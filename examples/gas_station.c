/* Cars share two pumps and one tank. When that runs low, the manager calls a tanker.
 * The tasks are flat, so the run can be saved at any time:
 *
 *     gas_station --until 1h --save station.checkpoint --waits
 */
#include <tactus/main.h>

#define LITRES_A_SECOND 2.0

typedef struct {
    double litres;
    tac_time arrived;
} Car;
TAC_STRUCT(Car, litres, (arrived, tac_time));

typedef struct {
    tac_task road, manager;
    TAC_TASKS(Car) car;
    tac_resource pumps;
    tac_container tank;
    tac_tally stay;
    tac_counter deliveries;
} Station;

TAC_FLAT_TASK(Station, road) {
    for (;;) {
        TAC_WAIT(tac_sleep(self, TAC_SECONDS(tac_uniform_int(self, 30, 300))));
        tac_spawn(&self->car, (Car){(double)tac_uniform_int(self, 25, 45), tac_now(self)});
    }
}
TAC_END;

TAC_FLAT_TASK(Station, car, Car *my) {
    TAC_WAIT(tac_acquire(&self->pumps));
    TAC_WAIT(tac_drain(&self->tank, my->litres));
    TAC_WAIT(tac_sleep(self, TAC_SECONDS(my->litres / LITRES_A_SECOND)));
    tac_tally_add(&self->stay, tac_to_seconds(tac_now(self) - my->arrived));
}
TAC_END; /* which frees the pump */

TAC_FLAT_TASK(Station, manager) {
    for (;;) {
        TAC_WAIT(tac_wait_for(self, self->tank.amount < self->tank.capacity / 4));
        tac_log(self, TAC_LOG_INFO, "calling a tanker, with %g litres left", self->tank.amount);
        TAC_WAIT(tac_sleep(self, TAC_MINUTES(5)));
        TAC_WAIT(tac_fill(&self->tank, self->tank.capacity - self->tank.amount));
        tac_counter_add(&self->deliveries, 1);
    }
}
TAC_END;

TAC_MODEL(Station, TAC_PORTS(road, manager, car, pumps, tank), TAC_STATE(stay, deliveries));

typedef struct {
    uint64_t pumps;
    double tank;
} Study;

TAC_BENCH(Study) {
    tac_add(sim, Station, "station", .pumps.capacity = self->pumps, .tank.capacity = self->tank,
            .tank.amount = self->tank);
}

TAC_PROGRAM(Study, TAC_PARAMETERS((pumps, 2, "How many cars can be filled at once"),
                                  (tank, 200, "What the station holds, in litres")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Study, .about = "A gas station.", .until = TAC_DAYS(7));
}
