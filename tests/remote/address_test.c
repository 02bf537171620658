#include "base/memory.h"
#include "bridge/sockets.h"
#include "check.h"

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

static tac__listener listen_on(const char *address) {
    tac__listener listener;
    assert_int_equal(tac__listener_open(&listener, address, &error), TAC_OK);
    return listener;
}

static void stop(const tac__listener *listener) {
    tac__listener_unlink(listener);
    close(listener->socket);
}

static void assert_refused(const char *address, const char *cause) {
    tac__listener listener;
    assert_int_equal(tac__listener_open(&listener, address, &error), TAC_ERR_IO);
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
    tac__listener first = listen_on("0");
    assert_int_not_equal(first.address.port, 0);
    char address[32];
    snprintf(address, sizeof address, "localhost:%d", first.address.port);
    assert_refused(address, "in use");
    stop(&first);
}

TEST(a_socket_is_for_its_owner_whatever_the_umask) {
    mode_t mask = umask(0);
    tac__listener listener = listen_on("unix:s");
    umask(mask);
    struct stat file;
    assert_int_equal(stat("s", &file), 0);
    assert_int_equal(file.st_mode & ACCESSPERMS, 0600);
    stop(&listener);
    assert_int_equal(access("s", F_OK), -1);
}

TEST(a_socket_is_replaced_only_when_stale) {
    tac__listener first = listen_on("unix:s");
    assert_refused("unix:s", "in use");
    close(first.socket);
    tac__listener second = listen_on("unix:s");
    stop(&second);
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
    tac__listener first = listen_on("unix:s");
    assert_int_equal(unlink("s"), 0);
    tac__listener second = listen_on("unix:s");
    stop(&first);
    assert_refused("unix:s", "in use");
    stop(&second);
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
