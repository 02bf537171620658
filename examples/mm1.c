/* An M/M/1 queue. In theory a customer stays 1 / (service_rate - arrival_rate) seconds.
 *
 *     mm1 --warm-up 1h --runs 20 --sweep arrival_rate=0.5,0.7,0.9
 */
#include <tactus/main.h>

TAC_QUEUEING(Shop, tac_nothing);

typedef struct {
    double arrival_rate, service_rate;
} Study;

TAC_BENCH(Study) {
    if (self->arrival_rate <= 0 || self->service_rate <= 0)
        tac_fail(sim, "arrival_rate and service_rate must be above 0");
    ShopSource *source = tac_add(sim, ShopSource, "source",
                                 .gap = TAC_DISTRIBUTION(EXPONENTIAL, 1 / self->arrival_rate));
    ShopServers *server = tac_add(sim, ShopServers, "server",
                                  .service = TAC_DISTRIBUTION(EXPONENTIAL, 1 / self->service_rate));
    ShopSink *sink = tac_add(sim, ShopSink, "sink");
    tac_connect(&source->out, &server->in);
    tac_connect(&server->out, &sink->in);
}

TAC_PROGRAM(Study, TAC_PARAMETERS((arrival_rate, 0.9, "Customers who arrive in a second"),
                                  (service_rate, 1.0, "Customers who can be served in a second")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Study, .about = "A queue with one server.", .until = TAC_DAYS(10));
}
