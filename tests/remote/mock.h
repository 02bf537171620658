/* A service that answers in each way that the transport allows, and counts what it is told. */
#ifndef TESTS_REMOTE_MOCK_H
#define TESTS_REMOTE_MOCK_H

#include "remote/service.h"

enum { MOCK_MOST_WAITERS = 2048, MOCK_MOST_BYTES = 1 << 20 };

typedef struct mock_waiter {
    struct mock *mock;
    tac__call *call;
    const ProtobufCMessage *request;
} mock_waiter;

typedef struct mock {
    tac__service service;
    mock_waiter waiters[MOCK_MOST_WAITERS];
    size_t waiter_count;
    int started, waiting, cancelled, written, unwritten;
} mock;

void mock_init(mock *self, tac__service_limits limits);

/* Answers every call that waits, with its own request. */
void mock_release(mock *self);

#endif
