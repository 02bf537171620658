/* A bench with endpoints of every shape, to be exported. */
#include <tactus/library.h>

typedef enum { BY_ROAD = 1, BY_AIR, BY_HAND } Way;
TAC_ENUM(Way, (BY_ROAD, "road"), (BY_AIR, "air"), (BY_HAND, "hand"));

typedef struct {
    Way way;
    union {
        float km;
        uint8_t gate;
    };
} Route;
TAC_UNION(Route, (way, Way), (BY_ROAD, km), (BY_AIR, gate), BY_HAND);

typedef struct {
    bool is_set;
    tac_time time;
} Deadline;
TAC_OPTIONAL(Deadline, is_set, (time, tac_time));

typedef struct {
    int16_t x, y;
} Point;
TAC_STRUCT(Point, x, y);

typedef struct {
    int amount;
    char label[8];
    double sizes[2][2];
    Point corners[2][2];
    Route route;
    Deadline deadline;
    tac_bytes papers;
} Order;
TAC_STRUCT(Order, amount, label, sizes, (corners, Point), (route, Route), (deadline, Deadline),
           papers);

typedef struct {
    TAC_INPUT(Order) order;
    TAC_INPUT(void) bell;
    TAC_OUTPUT(Order) shipped;
    TAC_OUTPUT(void) rung;
    TAC_OUTPUT(double) noise;
    TAC_OBSERVABLE(int) stock;
    tac_stopper stopper;
    tac_duration delay;
} Clerk;

TAC_HANDLER(Clerk, order, Order order) {
    if (order.amount < 0)
        tac_fail(self, "an order of %d", order.amount);
    tac_log(self, TAC_LOG_INFO, "took %s", order.label);
    tac_set(&self->stock, self->stock.value - order.amount);
    tac_send_after(&self->shipped, self->delay, order);
    if (self->stock.value <= 0)
        tac_stop(&self->stopper);
}

TAC_HANDLER(Clerk, bell) {
    tac_send(&self->rung);
    tac_send(&self->noise, tac_uniform(self, 0, 1));
}

TAC_MODEL(Clerk, TAC_PORTS(order, bell, shipped, rung, noise, stock, stopper),
          TAC_FIXED((delay, tac_duration)));

typedef struct {
    tac_duration delay;
    int stock;
    char motto[16];
    bool is_shy;
} Depot;

TAC_BENCH(Depot) {
    Clerk *clerk = tac_add(sim, Clerk, "clerk", .delay = self->delay);
    clerk->stock.value = self->stock;
    tac_serve(&clerk->order, "order");
    tac_serve(&clerk->shipped, "shipped");
    tac_serve(&clerk->bell, "front door.bell");
    tac_serve(&clerk->rung, "front door.bell");
    tac_serve(&clerk->stock, "left");
    if (!self->is_shy)
        tac_serve(&clerk->noise, "noise");
}

TAC_PROGRAM(Depot,
            TAC_PARAMETERS(((delay, tac_duration), TAC_MS(300), "Before <it> is \"shipped\""),
                           (stock, 10, ""), (motto, "a & b", ""), (is_shy, false, "")));

TAC_LIBRARY("", TAC_EXPORT_BENCH(Depot, .about = "A depot."));
