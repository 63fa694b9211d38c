// What the listener's files share: listener.c accepts connections, peer.c keeps each of them, and
// call.c their requests.
#pragma once

#include <pthread.h>
#include <sys/queue.h>

#include "base/map.h"
#include "schema/wire/listener.h"
#include "schema/wire/pipe.h"

enum peer_trust {
    PEER_UNKNOWN,
    PEER_TRUSTED,
    PEER_DENIED,
    PEER_GONE,
};

struct peer {
    struct listener *listener;
    struct pipe *pipe;
    uint32_t connection;
    enum peer_trust trust;
    uint64_t deadline_ms; // It is closed then, unless it is trusted and has a call open.
    size_t open_calls;
    LIST_ENTRY(peer) siblings;
};

struct listener {
    nng_stream_listener *endpoint;
    nng_aio *acceptor;
    pthread_t sweeper;
    bool started;
    struct token token;
    uint64_t grace_ms;
    size_t capacity;
    void (*wake)(void *context);
    void *context;

    pthread_mutex_t lock; // For all below, and the peers. Taken before a pipe's own.
    pthread_cond_t closed;
    bool closing;
    bool accepting;
    bool lacks_descriptors; // The last attempt to accept failed for that.
    LIST_HEAD(, peer) peers;
    struct map peers_by_connection; // Those that have not gone.
    uint32_t last_connection;
    LIST_HEAD(, call) calls;
    struct listener_event *events;
    size_t event_count;
    size_t events_taken;
    uint64_t last_reply_ms;
};

// Call these with the lock held.
void listener_queue(struct listener *listener, struct listener_event event);
struct peer *peer_find(const struct listener *listener, uint32_t connection);
void peer_set_trust(struct peer *peer, enum peer_trust trust); // PEER_UNKNOWN changes nothing.

// Call these without it.
void peer_add(struct listener *listener, nng_stream *stream);

// Closes the peers whose time is up, or all, and frees those that have gone.
void peers_sweep(struct listener *listener, bool all);
void call_receive(struct peer *peer, uint32_t number, const struct text *message);
