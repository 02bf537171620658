/* Something else where a model or the simulation is wanted. */
#include <tactus/main.h>
#include <tactus/tactus.h>

typedef struct {
    TAC_OUTPUT(int) out;
    TAC_OUTPUT(int) pair[2];
    TAC_OUTPUT(int) *outs;
    TAC_OBSERVABLE(int) level;
} Part;

TAC_DECLARE_MODEL(Part);

void use(tac_sim *sim, const tac_sim *fixed, Part *part, const Part *seen, void *any) {
    TAC_SLOT(int) slot;
    tac_sink_open(sim, &slot);
    tac_add(tac_add(tac_add(sim, Part, "a"), Part, "b"), Part, "c");
    tac_log(seen, TAC_LOG_INFO, "%s %s", tac_path(any), tac_path(tac_model_at(fixed, 0)));
    tac_uniform(part++, 0, (double)tac_now(fixed));
#ifdef ADDRESS_OF_THE_SIMULATION /* refused: must be a pointer to a model */
    tac_add(&sim, Part, "a");
#endif
#ifdef NULL_FOR_A_PARENT /* refused: must be a pointer to a model */
    tac_add(NULL, Part, "a");
#endif
#ifdef ADDRESS_OF_A_MODEL /* refused: must be a pointer to a model */
    tac_now(&part);
#endif
#ifdef MODEL_BY_VALUE /* refused: must be a pointer to a model */
    tac_path(*part);
#endif
#ifdef STRING /* refused: must be a pointer to a model */
    tac_fail("%s", "too hot");
#endif
#ifdef NUMBER /* refused: must be a pointer to a model */
    tac_exponential(0, 1);
#endif
#ifdef PORT /* refused: must be a pointer to a model */
    tac_log(&part->out, TAC_LOG_INFO, "sent");
#endif
#ifdef OBSERVABLE /* refused: must be a pointer to a model */
    tac_model_type(&seen->level);
#endif
#ifdef ARRAY_OF_PORTS /* refused: must be a pointer to a model */
    tac_make_ports(part->pair, &part->outs, 2);
#endif
#ifdef SINK /* refused: must be a pointer to a model */
    tac_sink_open(&slot, &slot);
#endif
}

typedef struct {
    Part *part;
} Program;

TAC_BENCH(Program) {
    self->part = tac_add(sim, Part, "a");
    tac_add(self->part, Part, "b");
#ifdef PROGRAM /* refused: a program is not a model */
    tac_add(self, Part, "c");
#endif
}

TAC_PROGRAM(Program);

int main(int argc, char **argv) {
    return tac_main(argc, argv, Program);
}
