#include "bridge/site.h"

#include "bridge/address.h"

#include <stdlib.h>
#include <sys/un.h>

TAC_INIT(Mirror) {
    if (self->greeting)
        tac_send(&self->out, tac_bytes_printf(self, "%s", self->greeting));
}

TAC_HANDLER(Mirror, in, tac_bytes bytes) {
    tac_send(&self->out, bytes);
}

TAC_HANDLER(Mirror, speak) {
    tac_send(&self->out, tac_bytes_printf(self, "%0*d\n", LINE_SIZE - 1, self->lines++));
}

TAC_MODEL(Mirror, TAC_PORTS(in, speak, out));

void build(Site *site, tac_far_end far_end) {
    site->sim = tac_sim_new(&(tac_config){.max_inbox_bytes = 4096});
    site->mirror = tac_add(site->sim, Mirror, "mirror");
    site->bridge = tac_bridge_add(&site->mirror->in, &site->mirror->out, far_end);
}

void build_speaker(Site *site, tac_far_end far_end) {
    build(site, far_end);
    tac_schedule(&site->mirror->speak, tac_every(TAC_US(1)));
}

static void run_site(void *context) {
    Site *site = context;
    site->result = tac_run(site->sim);
}

void start(Site *site) {
    assert_int_equal(uv_thread_create(&site->thread, run_site, site), 0);
}

void launch(Site *site, tac_far_end far_end) {
    build(site, far_end);
    assert_int_equal(tac_bridge_open(site->bridge), TAC_OK);
    start(site);
}

void finish(Site *site, tac_status expected) {
    if (expected == TAC_HALTED)
        tac_halt(site->sim);
    uv_thread_join(&site->thread);
    assert_int_equal(site->result, expected);
    tac_sim_free(site->sim);
}

typedef struct {
    union {
        struct sockaddr any;
        struct sockaddr_in ip;
        struct sockaddr_un local;
    };
    socklen_t size;
} Name;

static Name name_of(const char *text) {
    tac__address address;
    assert_int_equal(tac__address_parse(&address, text, NULL), TAC_OK);
    Name name = {.size = address.is_unix ? sizeof name.local : sizeof name.ip};
    name.any.sa_family = AF_UNIX;
    if (address.is_unix)
        memcpy(name.local.sun_path, address.name, sizeof name.local.sun_path);
    else
        uv_ip4_addr("127.0.0.1", address.port, &name.ip);
    return name;
}

int dial(const char *address, int type) {
    Name name = name_of(address);
    int fd = socket(name.any.sa_family, type, 0);
    assert_int_equal(connect(fd, &name.any, name.size), 0);
    return fd;
}

void open_server(Server *server, const char *address) {
    Name name = name_of(address);
    server->socket = socket(name.any.sa_family, SOCK_STREAM, 0);
    assert_int_equal(bind(server->socket, &name.any, name.size), 0);
    assert_int_equal(listen(server->socket, 0), 0);
    assert_int_equal(getsockname(server->socket, &name.any, &name.size), 0);
    if (name.any.sa_family == AF_UNIX)
        snprintf(server->address, sizeof server->address, "%s", address);
    else
        snprintf(server->address, sizeof server->address, "%d", ntohs(name.ip.sin_port));
}

int accept_peer(const Server *server) {
    return accept(server->socket, NULL, NULL);
}

tac_far_end open_pipes(Pipes *pipes) {
    assert_int_equal(pipe(pipes->in) | pipe(pipes->out), 0);
    return tac_pipes(pipes->in[0], pipes->out[1]);
}

void close_pipes(const Pipes *pipes) {
    close(pipes->in[0]);
    close(pipes->out[0]);
    close(pipes->out[1]);
}

void say(int fd, const char *text) {
    assert_int_equal(write(fd, text, strlen(text)), strlen(text));
}

void hear(int fd, const char *text) {
    char heard[64] = "";
    size_t size = 0;
    do {
        ssize_t got = read(fd, heard + size, sizeof heard - 1 - size);
        assert_true(got > 0 || (got == 0 && !*text));
        size += (size_t)got;
    } while (size < strlen(text));
    assert_string_equal(heard, text);
}

void converse(int to, int from) {
    static const char awkward[] =
        "\r\n\x03\x04\x11\x13\x7f\xff"; /* a terminal would change these */
    say(to, awkward);
    hear(from, awkward);
}

void assert_serves_in_turn(const char *address) {
    Site site;
    launch(&site, tac_stream_server(address));
    for (int peers = 0; peers < 3; peers++) {
        int peer = dial(tac_bridge_address(site.bridge), SOCK_STREAM);
        converse(peer, peer);
        say(peer, "goodbye");
        shutdown(peer, SHUT_WR);
        hear(peer, "goodbye");
        close(peer);
    }
    finish(&site, TAC_HALTED);
}

void assert_refused(tac_far_end far_end, const char *cause) {
    Site site;
    build(&site, far_end);
    assert_true(tac_run(site.sim) < 0);
    assert_contains(tac_sim_error(site.sim), cause);
    tac_sim_free(site.sim);
}

typedef struct {
    int fd;
    int lines; /* that came whole and in order */
    uv_thread_t thread;
} Reader;

static bool read_whole(int fd, char *text, size_t size) {
    for (ssize_t got; size > 0; text += got, size -= (size_t)got)
        if ((got = read(fd, text, size)) <= 0)
            return false;
    return true;
}

static void read_late(void *context) {
    Reader *reader = context;
    uv_sleep(100);
    char line[LINE_SIZE + 1] = "";
    while (read_whole(reader->fd, line, LINE_SIZE))
        reader->lines += line[LINE_SIZE - 1] == '\n' && strtol(line, NULL, 10) == reader->lines;
    close(reader->fd);
}

void assert_all_arrive(Site *site, int fd, int lines, bool is_finished) {
    Reader reader = {.fd = fd};
    uv_thread_create(&reader.thread, read_late, &reader);
    assert_int_equal(tac_run_until(site->sim, TAC_US(lines)), TAC_DEADLINE);
    if (is_finished)
        assert_int_equal(tac_sim_finish(site->sim), EXIT_SUCCESS);
    else
        tac_sim_free(site->sim);
    uv_thread_join(&reader.thread);
    assert_int_equal(reader.lines, lines);
}
