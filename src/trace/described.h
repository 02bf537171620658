/* Refusing a port whose values cannot be read. */
#ifndef TACTUS_TRACE_DESCRIBED_H
#define TACTUS_TRACE_DESCRIBED_H

#include "model/class.h"

/* Reports a port whose value or reply lacks a description. `action` completes "cannot ...". */
tac_status tac__require_described(const tac__port *port, const char *action);

#endif
