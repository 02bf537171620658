/* Queries: a supply asks its loads what current they draw, all within one instant. */
#include <stdio.h>
#include <tactus/tactus.h>

typedef double Volts, Amperes, Ohms, Watts;

typedef struct {
    TAC_REPLIER(Volts, Amperes) terminals;
    TAC_OUTPUT(Watts) power;
    Ohms resistance;
} Load;

TAC_ANSWER(Load, terminals, Volts voltage) {
    Amperes current = voltage / self->resistance;
    tac_send(&self->power, voltage * current);
    return current;
}

TAC_MODEL(Load, TAC_PORTS(terminals, power));

typedef struct {
    TAC_INPUT(Volts) setting;
    TAC_REQUEST(Volts, Amperes) rail;
    TAC_OUTPUT(Watts) power;
} Supply;

TAC_HANDLER(Supply, setting, Volts voltage) {
    if (voltage >= 0)
        tac_ask(&self->rail, voltage);
}

TAC_REPLIES(Supply, rail, Volts voltage, const Amperes *currents, size_t count) {
    Amperes total = 0;
    for (size_t i = 0; i < count; i++)
        total += currents[i];
    tac_send(&self->power, voltage * total);
}

TAC_MODEL(Supply, TAC_PORTS(setting, rail, power));

enum { LOADS = 3 };

typedef TAC_SLOT(Watts) Meter;

static Watts read_meter(Meter *meter) {
    Watts power = 0;
    tac_take(meter, &power);
    return power;
}

int main(void) {
    tac_sim *sim = tac_sim_new(NULL);
    if (!sim)
        return 1;
    Meter total;
    Supply *supply = tac_add(sim, Supply, "supply");
    tac_watch(&supply->power, &total);

    const Ohms resistances[LOADS] = {5, 10, 20};
    Meter meters[LOADS];
    for (size_t i = 0; i < LOADS; i++) {
        Load *load = tac_add(sim, Load, TAC_INDEXED("load", i), .resistance = resistances[i]);
        tac_connect(&supply->rail, &load->terminals);
        tac_watch(&load->power, &meters[i]);
    }

    for (int voltage = 10; voltage <= 20; voltage += 5) {
        if (tac_process(&supply->setting, voltage) != TAC_OK)
            break;
        printf("At %d V the supply gives %.15g W:\n", voltage, read_meter(&total));
        for (size_t i = 0; i < LOADS; i++)
            printf("  %.15g W to the %g Ω load\n", read_meter(&meters[i]), resistances[i]);
    }
    return tac_sim_finish(sim);
}
