/* A program with signal handlers of its own, which misuses its hooks on request. */
#include <signal.h>
#include <tactus/main.h>
#include <tactus/tactus.h>

typedef struct {
    TAC_INPUT(void) ring;
    TAC_OUTPUT(int) chime;
} Bell;

TAC_HANDLER(Bell, ring) {
    tac_send(&self->chime, 1);
}

TAC_MODEL(Bell, TAC_PORTS(ring, chime));

typedef struct {
    bool runs_in_bench, processes_in_bench, fails_in_callback, fails_in_summary;
    TAC_FIFO(int) chimes;
} Host;

TAC_CALLBACK(object, tac_sim, sim, int, chime) {
    tac_fail(sim, "chime %d is too loud", chime);
}

TAC_BENCH(Host) {
    Bell *bell = tac_add(sim, Bell, "bell");
    tac_schedule(&bell->ring, tac_every(TAC_SECONDS(1)));
    tac_watch(&bell->chime, &self->chimes);
    if (self->fails_in_callback)
        tac_notify(&self->chimes, object, sim);
    if (self->runs_in_bench)
        tac_run(sim);
    if (self->processes_in_bench)
        tac_process(&bell->ring);
}

TAC_SUMMARY(Host) {
    if (self->fails_in_summary)
        tac_fail(sim, "no telemetry");
}

TAC_PROGRAM(Host, TAC_OPTIONS((runs_in_bench, false, "Run in TAC_BENCH"),
                              (processes_in_bench, false, "Process an event in TAC_BENCH"),
                              (fails_in_callback, false, "Fail in a sink's callback"),
                              (fails_in_summary, false, "Fail in TAC_SUMMARY")));

static void own_handler(TAC__UNUSED int number) {}

int main(int argc, char **argv) {
#ifdef _WIN32
    static const int numbers[] = {SIGINT, SIGTERM, SIGBREAK, SIGABRT};
#else
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
#endif
    enum { SIGNALS = sizeof numbers / sizeof *numbers, EXIT_HANDLER_LOST = 9 };
    for (int i = 0; i < SIGNALS; i++)
        signal(numbers[i], own_handler);
    int code = tac_main(argc, argv, Host, .until = TAC_SECONDS(1));
    for (int i = 0; i < SIGNALS; i++)
        if (signal(numbers[i], SIG_DFL) != own_handler)
            return EXIT_HANDLER_LOST;
    return code;
}
