#include "realtime/inbox.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

bool tac__inbox_init(tac__inbox *inbox, size_t capacity) {
    *inbox = (tac__inbox){.capacity = capacity, .bell = -1};
    return uv_mutex_init(&inbox->lock) == 0;
    if (uv_mutex_init(&inbox->lock) == 0)
        return true;
    close(inbox->bell);
    return false;
}

void tac__inbox_free(tac__inbox *inbox) {
    tac__vector_free(NULL, &inbox->letters);
    uv_mutex_destroy(&inbox->lock);
    if (inbox->bell >= 0)
        close(inbox->bell);
}

/* An eventfd, because nothing in libuv will do. A signal handler may not signal a condition
 * variable, nor can a user's loop wait for one. A uv_async_t needs a loop to wait in, whose
 * timeouts are whole milliseconds, and pacing needs microseconds. */
bool tac__inbox_open_bell(tac__inbox *inbox) {
    if (inbox->bell < 0)
        inbox->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return inbox->bell >= 0;
}

tac_status tac__inbox_add(tac__inbox *inbox, size_t size, size_t attached, void **letter) {
    size_t load = size + attached;
    if (load > inbox->capacity - inbox->load)
        return load > inbox->capacity ? TAC_ERR_LIMIT : TAC_ERR_FULL;
    if (!tac__vector_reserve(NULL, &inbox->letters, size))
        return TAC_ERR_MEMORY;
    *letter = inbox->letters.items + inbox->letters.count;
    inbox->letters.count += size;
    inbox->load += load;
    return TAC_OK;
}

tac__attention tac__inbox_announce(tac__inbox *inbox) {
    if (tac__inbox_has_news(inbox))
        return TAC__ATTENTIVE; /* whoever brought the first news has seen to it */
    atomic_store(&inbox->has_news, true);
    return inbox->attention;
}

void tac__inbox_ring(tac__inbox *inbox) {
    int interrupted = errno;
    if (inbox->bell >= 0)
        eventfd_write(inbox->bell, 1);
    errno = interrupted;
}

void tac__inbox_take(tac__inbox *inbox, tac__letters *taken) {
    tac__letters empty = *taken;
    *taken = inbox->letters;
    inbox->letters = empty;
    inbox->load = 0;
    inbox->takes++;
    inbox->attention = TAC__ATTENTIVE;
    atomic_store(&inbox->has_news, false);
}

bool tac__inbox_is_worth_waiting(tac__inbox *inbox) {
    uv_mutex_lock(&inbox->lock);
    bool is_worth_it = inbox->senders || inbox->letters.count;
    uv_mutex_unlock(&inbox->lock);
    return is_worth_it;
}

bool tac__inbox_look_away(tac__inbox *inbox, tac__attention attention) {
    uv_mutex_lock(&inbox->lock);
    bool is_quiet = !tac__inbox_has_news(inbox);
    inbox->attention = is_quiet ? attention : TAC__ATTENTIVE;
    uv_mutex_unlock(&inbox->lock);
    return is_quiet;
}

void tac__inbox_sleep(tac__inbox *inbox, tac_time timeout) {
    struct timespec span = {timeout / TAC_SECONDS(1), timeout % TAC_SECONDS(1)};
    struct pollfd bell = {.fd = inbox->bell, .events = POLLIN};
    eventfd_t rings;
    if (ppoll(&bell, 1, timeout == TAC_TIME_MAX ? NULL : &span, NULL) > 0)
        eventfd_read(inbox->bell, &rings);
}
