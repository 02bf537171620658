/* As sys/wait.h, for the cases that look for a name in their program. */
#define dlsym(object, name) needs_unix(0, name)
