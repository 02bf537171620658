#include "base/memory.h"
#include "bridge/sockets.h"
#include "check.h"
#include "os/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static tac_error error;
static char folder[] = "/tmp/tactus-XXXXXX";

static int enter_folder(TAC__UNUSED void **fixture) {
    return !mkdtemp(folder) || chdir(folder);
}

static int leave_folder(TAC__UNUSED void **fixture) {
    return rmdir(folder);
}

typedef struct {
    uv_loop_t loop;
    tac__socket socket;
    tac__address address;
    uv_stat_t file;
} Listener;

static void ignore_caller(TAC__UNUSED uv_stream_t *listener, TAC__UNUSED int status) {}

static tac_status try_to_listen(Listener *listener, const char *address) {
    assert_int_equal(tac__loop_init(&listener->loop), 0);
    assert_int_equal(tac__address_parse(&listener->address, address, &error), TAC_OK);
    tac__socket_init(&listener->socket, &listener->loop, &listener->address);
    return tac__socket_listen(&listener->socket, &listener->address, &listener->file, ignore_caller,
                              &error);
}

static void listen_on(Listener *listener, const char *address) {
    assert_int_equal(try_to_listen(listener, address), TAC_OK);
}

static void shut(Listener *listener) {
    tac__socket_unlink(&listener->address, &listener->file);
    tac__loop_close(&listener->loop);
}

static void assert_refused(const char *address, const char *cause) {
    Listener listener;
    assert_int_equal(try_to_listen(&listener, address), TAC_ERR_IO);
    shut(&listener);
    assert_contains(error.message, address);
    assert_contains(error.message, cause);
}

TEST(every_form_is_read) {
    static const char *const cases[][2] = {
        {"41633", "127.0.0.1:41633"},     {" 080\r\n", "127.0.0.1:80"},
        {"localhost:0", "localhost:0"},   {"0.0.0.0 : 65535", "0.0.0.0:65535"},
        {"[::1]:7", "[::1]:7"},           {"unix:a b/c:1", "unix:a b/c:1"},
        {"unix:80", "unix:80"},           {" UNIX: /Run/s ", "unix:/Run/s"},
        {"unix:///run/s", "unix:/run/s"},
    };
    for (size_t i = 0; i < TAC__LENGTH(cases); i++) {
        tac__address address;
        char text[TAC__ADDRESS_TEXT_SIZE];
        assert_int_equal(tac__address_parse(&address, cases[i][0], &error), TAC_OK);
        tac__address_format(&address, text);
        assert_string_equal(text, cases[i][1]);
    }
}

TEST(a_bad_address_is_refused_with_its_cause) {
    char long_path[sizeof "unix:" + 108];
    char long_host[sizeof ":1" + 256];
    snprintf(long_path, sizeof long_path, "unix:%0108d", 0);
    snprintf(long_host, sizeof long_host, "%0256d:1", 0);
    const char *const cases[][2] = {
        {"", "port number"},
        {"localhost", "port number"},
        {"localhost:", "port number"},
        {"-1", "port number"},
        {"8 0", "port number"},
        {"[::1]", "port number"},
        {"/run/s", "unix:PATH"},
        {"65536", "65535 at most"},
        {"18446744073709551696", "65535 at most"},
        {":80", "host is missing"},
        {"[]:80", "host is missing"},
        {"::1:80", "in brackets"},
        {"[::1:80", "closing bracket"},
        {"[:80", "closing bracket"},
        {"http://localhost:80", "URL"},
        {"unix:", "path is missing"},
        {"unix://", "path is missing"},
        {"unix://run/s", "unix:///PATH"},
        {long_path, "too long"},
        {long_host, "too long"},
    };
    for (size_t i = 0; i < TAC__LENGTH(cases); i++) {
        tac__address address;
        assert_int_equal(tac__address_parse(&address, cases[i][0], &error), TAC_ERR_ARGUMENT);
        assert_contains(error.message, cases[i][0]);
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(a_port_in_use_is_refused) {
    Listener first;
    listen_on(&first, "0");
    assert_int_not_equal(first.address.port, 0);
    char address[32];
    snprintf(address, sizeof address, "localhost:%d", first.address.port);
    assert_refused(address, "in use");
    shut(&first);
}

TEST(a_socket_is_for_its_owner_whatever_the_umask) {
    mode_t mask = umask(0);
    Listener listener;
    listen_on(&listener, "unix:s");
    umask(mask);
    struct stat file;
    assert_int_equal(stat("s", &file), 0);
    assert_int_equal(file.st_mode & 0777, 0600);
    shut(&listener);
    assert_int_equal(access("s", F_OK), -1);
}

TEST(a_socket_is_replaced_only_when_stale) {
    Listener first;
    listen_on(&first, "unix:s");
    assert_refused("unix:s", "in use");
    tac__loop_close(&first.loop);
    Listener second;
    listen_on(&second, "unix:s");
    shut(&second);
}

TEST(other_files_are_never_replaced) {
    assert_int_equal(mknod("file", S_IFREG | 0600, 0), 0);
    assert_int_equal(symlink("nowhere", "link"), 0);
    assert_refused("unix:file", "not a socket");
    assert_refused("unix:link", "not a socket");
    assert_refused("unix:.", "not a socket");
    assert_refused("unix:missing/s", "no such file or directory");
    assert_int_equal(unlink("file"), 0);
    assert_int_equal(unlink("link"), 0);
}

TEST(stopping_spares_a_successor) {
    Listener first;
    listen_on(&first, "unix:s");
    assert_int_equal(unlink("s"), 0);
    Listener second;
    listen_on(&second, "unix:s");
    shut(&first);
    assert_refused("unix:s", "in use");
    shut(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_is_read),
        cmocka_unit_test(a_bad_address_is_refused_with_its_cause),
        cmocka_unit_test(a_port_in_use_is_refused),
        cmocka_unit_test(a_socket_is_for_its_owner_whatever_the_umask),
        cmocka_unit_test(a_socket_is_replaced_only_when_stale),
        cmocka_unit_test(other_files_are_never_replaced),
        cmocka_unit_test(stopping_spares_a_successor),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
