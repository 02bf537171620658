/* For the tests in which every descriptor is a socket. libuv has started Winsock by then. */
#ifndef TESTS_PLATFORMS_WINDOWS_SYS_SOCKET_H
#define TESTS_PLATFORMS_WINDOWS_SYS_SOCKET_H

#include <uv.h>

#define SHUT_WR SD_SEND
#define close(fd) closesocket(fd)
#define read(fd, data, size) recv(fd, data, size, 0)
#define write(fd, data, size) send(fd, data, size, 0)

#endif
