// What listener.c, which keeps the socket, shares with call.c, which keeps the requests.
#pragma once

#include <pthread.h>

#include "schema/wire/listener.h"
#include "schema/wire/peers.h"
#include "schema/wire/tls.h"

struct listener {
    nng_socket socket;
    nng_aio *sweep;
    struct token token;
    uint64_t grace_ms;
    void (*wake)(void *context);
    void *context;

    pthread_mutex_t lock; // For all below. nng's threads take it.
    bool closing;
    struct peers peers;
    struct listener_event *events;
    size_t event_count;
    size_t events_taken;
    struct call **calls; // In use or spare.
    size_t call_count;
    struct call *spares;
    uint64_t last_reply_ms;
};

// Call it with the lock held.
void listener_queue(struct listener *listener, struct listener_event event);

// Waits for one more request. Each that arrives starts the wait for another.
void calls_await(struct listener *listener);

// Once the socket is closed.
void calls_free(struct listener *listener);
