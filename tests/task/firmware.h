/* Code that knows nothing of Tactus. */
#ifndef TESTS_TASK_FIRMWARE_H
#define TESTS_TASK_FIRMWARE_H

/* Overflows a number so many times, each after a pause, and returns how often errno said so. */
int count_overflows(int times, void pause(void));

#endif
