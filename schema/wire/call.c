// A call goes round from spare to receiving, to its owner, to sending and to spare again.
#include "base/clock.h"
#include "schema/wire/listener_state.h"

enum {
    MAX_OPEN_CALLS = 16,    // For one connection. Our own programs have one, or two when leaving.
    DENIED_LINGER_MS = 100, // For the answer to leave before the connection is closed.
};

struct call {
    struct listener *listener;
    nng_ctx context;
    nng_aio *aio;
    bool sending;
    uint32_t connection;
    struct request request;
    struct call *next_spare;
};

static void make_spare(struct call *call)
{
    struct listener *listener = call->listener;
    pthread_mutex_lock(&listener->lock);
    struct peer *peer = peers_find(&listener->peers, call->connection);
    if (peer) {
        peer->open_calls--;
    }
    call->next_spare = listener->spares;
    listener->spares = call;
    pthread_mutex_unlock(&listener->lock);
}

static void send_bytes(struct call *call, const struct text *bytes)
{
    nng_msg *message = NULL;
    if (nng_msg_alloc(&message, bytes->length) != 0) {
        call_drop(call);
        return;
    }
    memcpy(nng_msg_body(message), bytes->data, bytes->length);
    request_clear(&call->request);
    call->sending = true;
    nng_aio_set_msg(call->aio, message);
    nng_ctx_send(call->context, call->aio);
}

static void send_reply(struct call *call, const struct reply *reply)
{
    struct text bytes = {0};
    reply_encode(reply, &bytes);
    if (bytes.length > PROTOCOL_MAX_BODY) {
        text_clear(&bytes);
        reply_encode(&(struct reply){.error = "the answer is too large to send"}, &bytes);
    }
    send_bytes(call, &bytes);
    text_clear(&bytes);
}

static void judge_peer(struct call *call, bool denied)
{
    struct listener *listener = call->listener;
    pthread_mutex_lock(&listener->lock);
    struct peer *peer = peers_find(&listener->peers, call->connection);
    listener->last_reply_ms = clock_now_ms();
    if (peer && denied && !peer->denied) {
        peer->denied = true;
        peers_set_deadline(&listener->peers, call->connection,
                           listener->last_reply_ms + DENIED_LINGER_MS);
    } else if (peer && !denied) {
        peer->trusted = true;
    }
    pthread_mutex_unlock(&listener->lock);
}

// False if the peer has gone, has been denied, or floods us with requests.
static bool admit(struct call *call, nng_pipe pipe)
{
    struct listener *listener = call->listener;
    pthread_mutex_lock(&listener->lock);
    call->connection = nng_pipe_id(pipe);
    struct peer *peer = peers_find(&listener->peers, call->connection);
    bool admitted = peer && ++peer->open_calls <= MAX_OPEN_CALLS && !peer->denied;
    pthread_mutex_unlock(&listener->lock);
    return admitted;
}

// A call never follows its connection's hang-up.
static void hand_over(struct call *call)
{
    struct listener *listener = call->listener;
    pthread_mutex_lock(&listener->lock);
    bool connected = peers_find(&listener->peers, call->connection);
    if (connected) {
        listener_queue(listener, (struct listener_event){LISTENER_CALL, call->connection, call});
    }
    pthread_mutex_unlock(&listener->lock);
    if (!connected) {
        call_drop(call);
    }
}

static void receive(struct call *call, nng_msg *message)
{
    struct error err;
    const void *bytes = nng_msg_body(message);
    size_t size = nng_msg_len(message);
    if (!admit(call, nng_msg_get_pipe(message))) {
        nng_pipe_close(nng_msg_get_pipe(message));
        call_drop(call);
    } else if (request_decode(bytes, size, &call->request, &err)) {
        hand_over(call);
    } else {
        bool denied = protocol_version_of(bytes, size) != PROTOCOL_VERSION;
        if (denied) {
            judge_peer(call, true);
        }
        send_reply(call,
                   &(struct reply){.error = err.message, .error_kind = err.kind, .denied = denied});
    }
    nng_msg_free(message);
}

static void on_finished(void *context)
{
    struct call *call = context;
    int status = nng_aio_result(call->aio);
    if (call->sending) {
        if (status != 0) {
            nng_msg_free(nng_aio_get_msg(call->aio));
        }
        make_spare(call);
        return;
    }
    calls_await(call->listener);
    if (status == 0) {
        receive(call, nng_aio_get_msg(call->aio));
    } else {
        make_spare(call);
    }
}

static struct call *take_call(struct listener *listener)
{
    struct call *call = listener->spares;
    if (call) {
        listener->spares = call->next_spare;
        return call;
    }
    call = xcalloc(1, sizeof *call);
    call->listener = listener;
    if (nng_ctx_open(&call->context, listener->socket) != 0 ||
        nng_aio_alloc(&call->aio, on_finished, call) != 0) {
        abort(); // Out of memory.
    }
    *ARRAY_PUSH(listener->calls, listener->call_count) = call;
    return call;
}

void calls_await(struct listener *listener)
{
    pthread_mutex_lock(&listener->lock);
    struct call *call = listener->closing ? NULL : take_call(listener);
    pthread_mutex_unlock(&listener->lock);
    if (call) {
        call->sending = false;
        call->connection = 0;
        nng_ctx_recv(call->context, call->aio);
    }
}

void calls_free(struct listener *listener)
{
    for (size_t i = 0; i < listener->call_count; i++) {
        nng_aio_stop(listener->calls[i]->aio);
    }
    for (size_t i = 0; i < listener->call_count; i++) {
        nng_aio_free(listener->calls[i]->aio);
        request_clear(&listener->calls[i]->request);
        free(listener->calls[i]);
    }
    free(listener->calls);
}

uint32_t call_connection(const struct call *call)
{
    return call->connection;
}

struct request *call_request(struct call *call)
{
    return &call->request;
}

void call_reply(struct call *call, const struct reply *reply)
{
    judge_peer(call, reply->denied);
    send_reply(call, reply);
}

void call_drop(struct call *call)
{
    request_clear(&call->request);
    make_spare(call);
}

void call_trust(struct call *call)
{
    judge_peer(call, false);
}
