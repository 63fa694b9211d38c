// A real listener on loopback whose answers a test gives.
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "schema/wire/link.h"
#include "schema/wire/listener.h"
#include "tests/support/background.h"

struct mock_server {
    struct listener *listener;
    struct token token; // Also written to mock.token.
    sem_t woken;
    void (*answer)(struct call *call);
    pthread_t thread;
    atomic_bool stopping;
};

// Its key is in mock.key, so one started later in the same test has the same.
struct mock_server *mock_start(const char *address, uint64_t grace_ms);
void mock_stop(struct mock_server *server);

// Either answers every call on a thread from now on...
void mock_answer_with(struct mock_server *server, void (*answer)(struct call *call));

// ...or the test takes them one by one. These block, and skip the other kind of event.
struct call *mock_next_call(struct mock_server *server);
uint32_t mock_next_hang_up(struct mock_server *server);
