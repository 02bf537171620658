/* Finding the connections that lead to a port, which only their outputs know of.
 *
 * A bench has no such index until it is first asked. From then on new connections are added to it.
 */
#ifndef TACTUS_INSPECT_SENDERS_H
#define TACTUS_INSPECT_SENDERS_H

#include "model/wire.h"

typedef TAC__VECTOR(tac_connection) tac__connections;

/* Fills `found`, which is empty and has no budget, with every connection to `port`. Those from one
 * output are in the order of their making. False on no memory. */
bool tac__senders_find(const tac__port *port, tac__connections *found);

#endif
