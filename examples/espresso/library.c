/* The models as a library, libespresso.so, to be added and wired by name. */
#include "espresso.h"

#include <tactus/library.h>

TAC_LIBRARY("The parts of an espresso machine.",
            TAC_EXPORT(Controller, "Runs the pump for one brew at each press of the button."),
            TAC_EXPORT(Pump, "Gives its nominal flow while it is on."),
            TAC_EXPORT(Tank, "Holds the water, and says when it runs dry."));
