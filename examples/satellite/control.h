/* The controller that keeps the satellite facing the Sun. */
#ifndef EXAMPLES_SATELLITE_CONTROL_H
#define EXAMPLES_SATELLITE_CONTROL_H

#include "satellite.h"

#define CONTROL_HZ 10.0
#define TRACKER_HZ 1.0
#define INERTIA 0.3 /* about each axis */

/* Within an instant the body moves, then the tracker looks, and then the controller acts. */
enum { PHASE_SENSE = 1, PHASE_CONTROL };

/* What the controller believes of one axis. */
typedef struct {
    double angle, rate;
    bool has_lost_gyro;
} Estimate;
TAC_STRUCT(Estimate, angle, rate, has_lost_gyro);

typedef struct {
    TAC_INPUT(double) rate[AXES];
    TAC_INPUT(Attitude) fix;
    TAC_INPUT(void) control;
    TAC_OUTPUT(double) torque[AXES];
    TAC_REPLIER(void, Reading) status;
    Estimate estimates[AXES];
    Attitude last_fix;
    tac_histogram error; /* of pointing, in degrees */
    tac_level gyros_lost;
} Controller;
TAC_DECLARE_MODEL(Controller);

#endif
