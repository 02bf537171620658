/* Stopping for a debugger. */
#ifndef TACTUS_OS_DEBUGGER_H
#define TACTUS_OS_DEBUGGER_H

/* Stops in the debugger that is attached. With none, it does nothing. */
void tac__break_into_debugger(void);

#endif
