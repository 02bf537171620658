#include "bridge/line.h"

#include <asm/termbits.h>
#include <sys/ioctl.h>

Line line_of(int fd) {
    struct termios2 mode = {0};
    ioctl(fd, TCGETS2, &mode);
    return (Line){mode.c_ospeed, mode.c_lflag & ICANON};
}
