// A listener's connections: which are trusted, and which have had their time. Does no locking.
#pragma once

#include "base/map.h"

// Starts as {0}.
struct peers {
    struct map by_connection;
    struct peer_deadline *deadlines;
    size_t deadline_count;
};

struct peer {
    bool trusted;
    bool denied;
    size_t open_calls;
};

void peers_add(struct peers *peers, uint32_t connection);

// Null once the connection is removed.
struct peer *peers_find(const struct peers *peers, uint32_t connection);
void peers_remove(struct peers *peers, uint32_t connection);

// peers_expire() will close the connection from then on, unless it is trusted and not denied.
void peers_set_deadline(struct peers *peers, uint32_t connection, uint64_t deadline_ms);

// Gives the connections that are due to be closed, each once, in an array to be freed.
uint32_t *peers_expire(struct peers *peers, uint64_t now_ms, size_t *count);
void peers_clear(struct peers *peers);
