#include "schema/wire/peers.h"

#include "base/alloc.h"

struct peer_deadline {
    uint32_t connection;
    uint64_t at_ms;
};

void peers_add(struct peers *peers, uint32_t connection)
{
    map_put(&peers->by_connection, &connection, sizeof connection, NULL)->pointer =
        xcalloc(1, sizeof(struct peer));
}

struct peer *peers_find(const struct peers *peers, uint32_t connection)
{
    union map_value *value = map_find(&peers->by_connection, &connection, sizeof connection);
    return value ? value->pointer : NULL;
}

void peers_remove(struct peers *peers, uint32_t connection)
{
    free(peers_find(peers, connection));
    map_remove(&peers->by_connection, &connection, sizeof connection);
}

void peers_set_deadline(struct peers *peers, uint32_t connection, uint64_t deadline_ms)
{
    *ARRAY_PUSH(peers->deadlines, peers->deadline_count) =
        (struct peer_deadline){connection, deadline_ms};
}

uint32_t *peers_expire(struct peers *peers, uint64_t now_ms, size_t *count)
{
    uint32_t *due = NULL;
    size_t kept = 0;
    *count = 0;
    for (size_t i = 0; i < peers->deadline_count; i++) {
        struct peer_deadline deadline = peers->deadlines[i];
        const struct peer *peer = peers_find(peers, deadline.connection);
        if (!peer || (peer->trusted && !peer->denied)) {
            continue;
        }
        if (deadline.at_ms <= now_ms) {
            *ARRAY_PUSH(due, *count) = deadline.connection;
        } else {
            peers->deadlines[kept++] = deadline;
        }
    }
    peers->deadline_count = kept;
    return due;
}

void peers_clear(struct peers *peers)
{
    map_clear(&peers->by_connection, free);
    free(peers->deadlines);
    *peers = (struct peers){0};
}
