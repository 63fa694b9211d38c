// One connection to a listener: whether it is trusted, and how long it may stay.
#include "base/clock.h"
#include "schema/wire/listener_state.h"

enum {
    MAX_OPEN_CALLS = 16,    // Our own programs have one, or two when they leave.
    DENIED_LINGER_MS = 100, // For the answer to leave before the connection is closed.
    IDLE_MS = 300000,
};

struct peer *peer_find(const struct listener *listener, uint32_t connection)
{
    const union map_value *value =
        map_find(&listener->peers_by_connection, &connection, sizeof connection);
    return value ? value->pointer : NULL;
}

void peer_set_trust(struct peer *peer, enum peer_trust trust)
{
    if (peer->trust < PEER_DENIED && trust != PEER_UNKNOWN) {
        peer->trust = trust;
        peer->deadline_ms = clock_now_ms() + (trust == PEER_DENIED ? DENIED_LINGER_MS : IDLE_MS);
    }
}

static void on_message(void *context, uint32_t number, struct text message)
{
    struct peer *peer = context;
    pthread_mutex_lock(&peer->listener->lock);
    bool welcome = peer->trust < PEER_DENIED && ++peer->open_calls <= MAX_OPEN_CALLS;
    pthread_mutex_unlock(&peer->listener->lock);
    if (welcome) {
        call_receive(peer, number, &message);
    } else {
        pipe_close(peer->pipe);
    }
    text_clear(&message);
}

static void on_ended(void *context, int status)
{
    (void)status;
    struct peer *peer = context;
    struct listener *listener = peer->listener;
    pthread_mutex_lock(&listener->lock);
    if (peer->trust != PEER_UNKNOWN || peer->open_calls > 0) {
        listener_queue(listener, (struct listener_event){LISTENER_HANG_UP, peer->connection, NULL});
    }
    peer->trust = PEER_GONE;
    map_remove(&listener->peers_by_connection, &peer->connection, sizeof peer->connection);
    pthread_mutex_unlock(&listener->lock);
}

// The server speaks first, with an empty message, so that a client sends its secret only once the
// handshake has succeeded.
void peer_add(struct listener *listener, nng_stream *stream)
{
    struct peer *peer = xcalloc(1, sizeof *peer);
    const struct pipe_owner owner = {peer, on_message, on_ended};
    peer->listener = listener;
    peer->pipe = pipe_new(stream, &owner);
    peer->deadline_ms = clock_now_ms() + listener->grace_ms;
    pthread_mutex_lock(&listener->lock);
    do {
        peer->connection = ++listener->last_connection;
    } while (!peer->connection || peer_find(listener, peer->connection));
    map_put(&listener->peers_by_connection, &peer->connection, sizeof peer->connection, NULL)
        ->pointer = peer;
    LIST_INSERT_HEAD(&listener->peers, peer, siblings);
    pthread_mutex_unlock(&listener->lock);
    pipe_send(peer->pipe, 0, &(struct text){0});
    pipe_start(peer->pipe);
}

void peers_sweep(struct listener *listener, bool all)
{
    struct peer **gone = NULL;
    size_t count = 0;
    uint64_t now = clock_now_ms();
    pthread_mutex_lock(&listener->lock);
    for (struct peer *peer = LIST_FIRST(&listener->peers); peer; peer = LIST_NEXT(peer, siblings)) {
        if (all || peer->trust == PEER_GONE) {
            *ARRAY_PUSH(gone, count) = peer;
        } else if (now >= peer->deadline_ms && (peer->trust != PEER_TRUSTED || !peer->open_calls)) {
            pipe_close(peer->pipe);
        }
    }
    for (size_t i = 0; i < count; i++) {
        LIST_REMOVE(gone[i], siblings);
    }
    pthread_mutex_unlock(&listener->lock);
    for (size_t i = 0; i < count; i++) {
        pipe_free(gone[i]->pipe);
        free(gone[i]);
    }
    free(gone);
}
