/* hal.h on Tactus. The firmware runs as a task, and each board has a private copy of its statics.
 */
#include "hal.h"

#include <tactus/can.h>
#include <tactus/library.h>

typedef struct {
    tac_task cpu;
    TAC_SINGLE_REQUEST(unsigned, double) sense;
    TAC_OUTPUT(double) volts;
    TAC_MAILBOX(tac_can_frame) can_in;
    TAC_OUTPUT(tac_can_frame) can_out;
    TAC_SINGLE_REQUEST(void, int) read;
    TAC_OUTPUT(tac_bytes) write;
    unsigned number;
} Board;

TAC_TASK(Board, cpu) {
    firmware_main();
}

TAC_MODEL(Board, TAC_PORTS(cpu, sense, volts, can_in, can_out, read, write),
          TAC_PARAMETERS((number, 0, "Which of the units it is")));

TAC_LIBRARY("Steering firmware.", TAC_EXPORT_WITH_GLOBALS(Board, "Drives one winding."));

static Board *board(void) {
    return tac_task_self(Board);
}

unsigned hal_unit_number(void) {
    return board()->number;
}

int64_t hal_milliseconds(void) {
    return tac_now(board()) / TAC_MS(1);
}

void hal_wait_for_tick(void) {
    tac_sleep(board(), TAC_MS(1));
}

double hal_read(sensor which) {
    double value = 0;
    tac_call(&board()->sense, &value, which);
    return value;
}

void hal_drive(double volts) {
    tac_send(&board()->volts, volts);
}

bool hal_can_receive(can_message *message) {
    tac_can_frame frame;
    if (tac_receive(&board()->can_in, &frame, 0) != TAC_OK)
        return false;
    message->id = frame.id;
    for (int i = 0; i < 8; i++)
        message->data[i] = frame.data[i];
    return true;
}

void hal_can_send(const can_message *message) {
    tac_can_frame frame = {.id = message->id, .size = 8};
    for (int i = 0; i < 8; i++)
        frame.data[i] = message->data[i];
    tac_send(&board()->can_out, frame);
}

bool hal_getchar(char *typed) {
    int code = -1;
    tac_call(&board()->read, &code);
    *typed = (char)code;
    return code >= 0;
}

void hal_print(const char *text) {
    tac_send(&board()->write, tac_bytes_printf(board(), "%s", text));
}
