#include <tactus/tactus.h>

typedef struct {
    TAC_INPUT(int) count;
    TAC_INPUT(void) poke;
    TAC_INPUT(tac_bytes) receive;
    TAC_OUTPUT(tac_bytes) transmit;
    TAC_REQUEST(int, int) ask;
} Device;

typedef TAC_FIFO(int) Counts;

void reach(tac_injector *injector, Device *device, Counts *counts) {
    tac_key key;
    int count;
    tac_inject(injector, &device->count, 1);
    tac_inject(injector, &device->poke);
    tac_inject_at(injector, &device->poke, tac_after(1));
    tac_inject_keyed(injector, &key, &device->count, tac_every(1), 1);
    tac_injector_take(injector, counts, &count, 0);
    tac_injector_enable(injector, counts, false);
    tac_bridge_add(&device->receive, &device->transmit, tac_serial("line", 9600));
#ifdef WRONG_VALUE /* refused: does not fit */
    tac_inject(injector, &device->count, 1.5);
#endif
#ifdef NO_VALUE /* refused: needs a value */
    tac_inject_at(injector, &device->count, tac_after(1));
#endif
#ifdef INTO_A_REQUEST /* refused: only an input */
    tac_inject(injector, &device->ask, 1);
#endif
#ifdef WRONG_VARIABLE /* refused: the sink holds */
    tac_injector_take(injector, counts, &key, 0);
#endif
#ifdef TIMEOUT_IN_SECONDS /* refused: such as TAC_SECONDS(1.5) */
    tac_injector_take(injector, counts, &count, 0.5);
#endif
#ifdef BRIDGE_OF_NUMBERS /* refused: carry tac_bytes */
    tac_bridge_add(&device->count, &device->transmit, tac_udp_server("0"));
#endif
#ifdef BRIDGE_BACKWARDS /* refused: needs an input and an output */
    tac_bridge_add(&device->transmit, &device->receive, tac_udp_server("0"));
#endif
#ifdef SERVED_REQUEST /* refused: tac_serve needs an input */
    tac_serve(&device->ask, "ask");
#endif
}
