#include "tests/schema/wire/mock_server.h"

static void wake(void *context)
{
    sem_post(context);
}

struct mock_server *mock_start(const char *address, uint64_t grace_ms)
{
    struct error err;
    struct mock_server *server = xcalloc(1, sizeof *server);
    sem_init(&server->woken, false, 0);
    const struct listener_options options = {.address = address,
                                             .key_path = "mock.key",
                                             .grace_ms = grace_ms,
                                             .wake = wake,
                                             .context = &server->woken};
    assert_ok(server->listener = listener_new(&options, &err), err);
    listener_describe(server->listener, &server->token);
    token_new_secret(&server->token);
    assert_ok(token_write("mock.token", &server->token, &err), err);
    return server;
}

void mock_stop(struct mock_server *server)
{
    server->stopping = true;
    if (server->answer) {
        sem_post(&server->woken);
        pthread_join(server->thread, NULL);
    }
    listener_free(server->listener);
    free(server);
}

static struct listener_event next_event(struct mock_server *server, enum listener_event_kind kind)
{
    struct listener_event event;
    while (!server->stopping) {
        if (!listener_next(server->listener, &event)) {
            sem_wait(&server->woken);
        } else if (event.kind == kind) {
            return event;
        }
    }
    return (struct listener_event){0};
}

struct call *mock_next_call(struct mock_server *server)
{
    return next_event(server, LISTENER_CALL).call;
}

uint32_t mock_next_hang_up(struct mock_server *server)
{
    return next_event(server, LISTENER_HANG_UP).connection;
}

static void *answer_all(void *context)
{
    struct mock_server *server = context;
    for (struct call *call; (call = mock_next_call(server));) {
        server->answer(call);
    }
    return NULL;
}

void mock_answer_with(struct mock_server *server, void (*answer)(struct call *call))
{
    server->answer = answer;
    ck_assert(pthread_create(&server->thread, NULL, answer_all, server) == 0);
}
