/* Allocators that refuse on cue, which the linker puts in place of the C library's. */
#ifndef TESTS_EXAMPLES_FAMINE_H
#define TESTS_EXAMPLES_FAMINE_H

/* Counting from the next allocation as 0, refuses those from `first` up to but not `end`.
 * A program starts with the two numbers in $FAMINE, if that is set. */
void famine_plan(long first, long end);

/* How many allocations have been asked for since the plan was made. */
long famine_asked(void);

/* Blocks allocated, less blocks freed. Only the difference between two readings has a meaning. */
long famine_live(void);

#endif
