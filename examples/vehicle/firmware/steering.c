/* Drives one winding of the steering motor to the angle that is commanded, and stops if commands
 * cease. It knows only hal.h. */
#include "hal.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

enum { COMMAND = 0x100, REPORT = 0x200, TIMEOUT_MS = 50, REPORT_MS = 10 };

static double demand, angle, temperature;
static int64_t commanded_at;
static bool is_stopped;

static void take_commands(void) {
    for (can_message message; hal_can_receive(&message);) {
        if (message.id != COMMAND)
            continue;
        demand = (message.data[0] - 128) / 128.0;
        commanded_at = hal_milliseconds();
    }
    if (!is_stopped && hal_milliseconds() - commanded_at > TIMEOUT_MS) {
        is_stopped = true;
        hal_print("commands lost\r\n");
    }
}

/* From 60 to 80 degrees, it allows less and less. */
static void steer(void) {
    angle = hal_read(SENSOR_ANGLE);
    temperature = hal_read(SENSOR_TEMPERATURE);
    double most = is_stopped ? 0 : 12 * fmin(fmax((80 - temperature) / 20, 0), 1);
    hal_drive(fmin(fmax(60 * (demand - angle), -most), most));
}

static void obey(const char *line) {
    char answer[64];
    if (strcasecmp(line, "stop") == 0 || strcasecmp(line, "go") == 0)
        is_stopped = strcasecmp(line, "stop") == 0;
    else if (strcasecmp(line, "status") != 0)
        hal_print("say status, stop or go\r\n");
    snprintf(answer, sizeof answer, "%s at %.2f rad, %.0f C\r\n",
             is_stopped ? "stopped" : "steering", angle, temperature);
    hal_print(answer);
}

static void serve_console(void) {
    static char line[16];
    static unsigned length;
    for (char typed; hal_getchar(&typed);) {
        if (typed > ' ' && length < 15) {
            line[length++] = typed;
        } else if ((typed == '\r' || typed == '\n') && length) {
            line[length] = '\0';
            length = 0;
            obey(line);
        }
    }
}

void firmware_main(void) {
    for (;;) {
        take_commands();
        steer();
        serve_console();
        if (hal_milliseconds() % REPORT_MS == 0)
            hal_can_send(&(can_message){REPORT + hal_unit_number(), {is_stopped}});
        hal_wait_for_tick();
    }
}
