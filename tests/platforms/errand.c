/* Does one of the things that each system has its own code for, as its options choose. */
#include <stdio.h>
#include <tactus/main.h>

typedef struct {
    TAC_INPUT(tac_bytes) in;
    TAC_OUTPUT(tac_bytes) out;
    tac_task work;
    bool overflows, crashes;
} Runner;

TAC_HANDLER(Runner, in, tac_bytes bytes) {
    tac_send(&self->out, bytes);
}

static int leap(void) {
    volatile char room[TAC_STACK_SIZE * 4];
    room[0] = 1;
    return room[0];
}

TAC_TASK(Runner, work) {
    static int (*volatile function)(void) = leap;
    static int *volatile nowhere;
    if (self->crashes)
        *nowhere = 1; // NOLINT(clang-analyzer-core.NullDereference)
    if (self->overflows)
        function();
}

TAC_MODEL(Runner, TAC_PORTS(in, out, work), TAC_FIXED(overflows, crashes));

typedef struct {
    bool udp, tcp, pipes, serial, local, overflow, crash;
} Errand;

TAC_BENCH(Errand) {
    Runner *runner =
        tac_add(sim, Runner, "runner", .overflows = self->overflow, .crashes = self->crash);
    if (self->pipes)
        tac_bridge_add(&runner->in, &runner->out, tac_pipes(0, 1));
    if (self->serial)
        tac_bridge_add(&runner->in, &runner->out, tac_serial("line", 9600));
    if (self->local)
        tac_bridge_add(&runner->in, &runner->out, tac_stream_server("unix:socket"));
    if (!self->udp && !self->tcp)
        return;
    tac_bridge *bridge = tac_bridge_add(&runner->in, &runner->out,
                                        self->udp ? tac_udp_server("0") : tac_stream_server("0"));
    if (tac_bridge_open(bridge) == TAC_OK)
        puts(tac_bridge_address(bridge));
    fflush(stdout);
}

TAC_PROGRAM(Errand, TAC_OPTIONS((udp, false, "Print a UDP address, and echo there"),
                                (tcp, false, "Print a TCP address, and echo there"),
                                (pipes, false, "Echo standard input"),
                                (serial, false, "Echo on the serial line named line"),
                                (local, false, "Echo on the Unix socket named socket"),
                                (overflow, false, "Overflow the stack of a task"),
                                (crash, false, "Crash in a task")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Errand);
}
