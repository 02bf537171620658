/* What the tests of bridges share: a mirror behind a bridge, and plain sockets for its peers. */
#ifndef TESTS_BRIDGE_SITE_H
#define TESTS_BRIDGE_SITE_H

#include "check.h"

#include <sys/socket.h>
#include <tactus/tactus.h>
#include <unistd.h>
#include <uv.h>

enum { LINE_SIZE = 100, LINES = 30000 };

typedef struct {
    TAC_INPUT(tac_bytes) in;
    TAC_INPUT(void) speak; /* sends the next numbered line */
    TAC_OUTPUT(tac_bytes) out;
    const char *greeting; /* sent by its init handler */
    int lines;
} Mirror;

TAC_DECLARE_MODEL(Mirror);

/* The test is the mirror's peer, so the mirror runs on another thread. */
typedef struct {
    tac_sim *sim;
    Mirror *mirror;
    tac_bridge *bridge;
    uv_thread_t thread;
    tac_status result;
} Site;

void build(Site *site, tac_far_end far_end);
void build_speaker(Site *site, tac_far_end far_end); /* which speaks every microsecond */
void start(Site *site);
void launch(Site *site, tac_far_end far_end); /* builds, opens and starts */
void finish(Site *site, tac_status expected);

/* Connects to an address on loopback, or to a Unix socket. */
int dial(const char *address, int type);

typedef struct {
    int socket;
    char address[128];
} Server;

/* Listens at "0" or "unix:PATH", with room for one connection to wait. */
void open_server(Server *server, const char *address);
int accept_peer(const Server *server);

typedef struct {
    int in[2], out[2];
} Pipes;

tac_far_end open_pipes(Pipes *pipes);

/* All but the end that the peer writes. */
void close_pipes(const Pipes *pipes);

void say(int fd, const char *text);
void hear(int fd, const char *text);

/* Says awkward bytes, and hears them come back. */
void converse(int to, int from);

void assert_serves_in_turn(const char *address);
void assert_refused(tac_far_end far_end, const char *cause);

/* Runs a speaker for that many lines and ends it, while a reader that starts late counts them. */
void assert_all_arrive(Site *site, int fd, int lines, bool is_finished);

#endif
