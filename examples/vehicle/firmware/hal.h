/* The hardware of a steering unit, as its firmware sees it. */
#ifndef HAL_H
#define HAL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t id;
    uint8_t data[8];
} can_message;

typedef enum { SENSOR_ANGLE, SENSOR_TEMPERATURE } sensor;

unsigned hal_unit_number(void);
int64_t hal_milliseconds(void);
void hal_wait_for_tick(void); /* of 1 kHz */

double hal_read(sensor which); /* in radians or degrees Celsius */
void hal_drive(double volts);

bool hal_can_receive(can_message *message);
void hal_can_send(const can_message *message);

bool hal_getchar(char *typed);
void hal_print(const char *text);

_Noreturn void firmware_main(void);

#endif
