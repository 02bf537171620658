/* A library may offer the ready-made parts by name too. */
#include <tactus/can.h>
#include <tactus/library.h>

TAC_LIBRARY("Buses.", TAC_EXPORT(tac_can_bus, "A CAN bus."));
