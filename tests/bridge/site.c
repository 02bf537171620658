#include "bridge/site.h"

#include "bridge/address.h"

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
