#include "bridge/address.h"

#include "base/error.h"
#include "os/stream.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define FORMS "write PORT, HOST:PORT, [IPV6]:PORT or unix:PATH"

/* Each parser returns what is wrong with the text, or NULL. */

typedef struct substring {
    const char *start, *end;
} substring;

static size_t length(substring text) {
    return (size_t)(text.end - text.start);
}

static substring trimmed(substring text) {
    while (length(text) && isspace((unsigned char)text.start[0]))
        text.start++;
    while (length(text) && isspace((unsigned char)text.end[-1]))
        text.end--;
    return text;
}

static bool skip_prefix(substring *text, const char *prefix) {
    size_t size = strlen(prefix);
    for (size_t i = 0; i < size; i++)
        if (i == length(*text) || tolower((unsigned char)text->start[i]) != prefix[i])
            return false;
    text->start += size;
    return true;
}

static const char *parse_path(tac__address *address, substring path) {
    if (skip_prefix(&path, "//") && length(path) && path.start[0] != '/')
        return "write unix:PATH, or unix:///PATH for a path from the root";
    if (!length(path))
        return "the socket's path is missing";
    if (length(path) > tac__unix_path_max())
        return "the path is too long for a Unix socket";
    address->is_unix = true;
    memcpy(address->name, path.start, length(path));
    return NULL;
}

static const char *parse_port(tac__address *address, substring digits) {
    if (!length(digits) || strspn(digits.start, "0123456789") < length(digits))
        return "it does not end in a port number; " FORMS;
    unsigned port = 0;
    for (const char *digit = digits.start; digit < digits.end; digit++) {
        port = 10 * port + (unsigned)(*digit - '0');
        if (port > UINT16_MAX)
            return "a port is 65535 at most";
    }
    address->port = (uint16_t)port;
    return NULL;
}

static const char *parse_host(tac__address *address, substring host) {
    if (memchr(host.start, '/', length(host)))
        return "it is a URL or a path; " FORMS;
    if (skip_prefix(&host, "[")) {
        if (host.end[-1] != ']')
            return "the closing bracket is missing";
        host.end--;
    } else if (memchr(host.start, ':', length(host))) {
        return "an IPv6 host goes in brackets, as in [::1]:41633";
    }
    if (!length(host))
        return "the host is missing; write PORT for loopback, or 0.0.0.0:PORT for every interface";
    if (length(host) >= sizeof address->name)
        return "the host's name is too long";
    memcpy(address->name, host.start, length(host));
    return NULL;
}

static const char *parse(tac__address *address, substring text) {
    static const char loopback[] = "127.0.0.1";
    if (skip_prefix(&text, "unix:"))
        return parse_path(address, trimmed(text));
    const char *colon = strrchr(text.start, ':'); /* only spaces follow the text */
    substring host = {loopback, loopback + strlen(loopback)};
    substring port = text;
    if (colon) {
        host = (substring){text.start, colon};
        port.start = colon + 1;
    }
    const char *mistake = parse_port(address, trimmed(port));
    return mistake ? mistake : parse_host(address, trimmed(host));
}

tac_status tac__address_parse(tac__address *address, const char *text, tac_error *error) {
    *address = (tac__address){0};
    const char *mistake = parse(address, trimmed((substring){text, strchr(text, '\0')}));
    if (mistake)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "bad address \"%.300s\": %s", text, mistake);
    return TAC_OK;
}

void tac__address_format(const tac__address *address, char text[TAC__ADDRESS_TEXT_SIZE]) {
    if (address->is_unix)
        snprintf(text, TAC__ADDRESS_TEXT_SIZE, "unix:%s", address->name);
    else if (strchr(address->name, ':'))
        snprintf(text, TAC__ADDRESS_TEXT_SIZE, "[%s]:%d", address->name, address->port);
    else
        snprintf(text, TAC__ADDRESS_TEXT_SIZE, "%s:%d", address->name, address->port);
}
