/* Where a server listens, as a user writes it. */
#ifndef TACTUS_BRIDGE_ADDRESS_H
#define TACTUS_BRIDGE_ADDRESS_H

#include <tactus/status.h>

enum { TAC__ADDRESS_NAME_SIZE = 256, TAC__ADDRESS_TEXT_SIZE = TAC__ADDRESS_NAME_SIZE + 16 };

typedef struct tac__address {
    bool is_unix;
    char name[TAC__ADDRESS_NAME_SIZE]; /* a socket's path, or a host without brackets */
    uint16_t port;                     /* 0 lets the system choose */
} tac__address;

/* Reads `PORT` (on loopback), `HOST:PORT`, `[IPV6]:PORT`, `unix:PATH` or `unix:///PATH`. */
tac_status tac__address_parse(tac__address *address, const char *text, tac_error *error);

/* Writes the address as a gRPC client takes it. */
void tac__address_format(const tac__address *address, char text[TAC__ADDRESS_TEXT_SIZE]);

#endif
