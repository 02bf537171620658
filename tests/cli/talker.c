/* A program that writes numbered lines through a bridge, and then prints a summary. */
#include <tactus/main.h>
#include <tactus/tactus.h>

typedef struct {
    TAC_INPUT(tac_bytes) in;
    TAC_INPUT(void) speak;
    TAC_OUTPUT(tac_bytes) out;
    int lines, last_line;
} Talker;

TAC_HANDLER(Talker, in, tac_bytes bytes) {}

TAC_HANDLER(Talker, speak) {
    tac_send(&self->out, tac_bytes_printf(self, "%099d\n", self->lines++));
    if (self->lines == self->last_line)
        tac_fail(self, "lost for words");
}

TAC_MODEL(Talker, TAC_PORTS(in, speak, out), TAC_STATE(lines), TAC_FIXED(last_line));

typedef struct {
    bool listens, opens;
} Talk;

TAC_BENCH(Talk) {
    Talker *talker = tac_add(sim, Talker, "talker");
    tac_schedule(&talker->speak, tac_every(TAC_MS(1)));
    tac_bridge *bridge = tac_bridge_add(&talker->in, &talker->out,
                                        self->listens ? tac_stream_server("0") : tac_pipes(0, 1));
    if (self->opens)
        tac_bridge_open(bridge);
}

TAC_SUMMARY(Talk) {
    puts("over");
}

TAC_PROGRAM(Talk, TAC_OPTIONS((listens, false, "Talk to a TCP peer, and not to standard output"),
                              (opens, false, "Open the bridge while building")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Talk, .until = TAC_SECONDS(30));
}
