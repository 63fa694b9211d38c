// One request, from its arrival to its reply.
#include "base/clock.h"
#include "schema/wire/listener_state.h"

struct call {
    struct listener *listener;
    uint32_t connection;
    uint32_t number;
    struct request request;
    LIST_ENTRY(call) siblings;
};

// `bytes` is null if there is no reply.
static void end_call(struct call *call, const struct text *bytes, enum peer_trust trust)
{
    struct listener *listener = call->listener;
    pthread_mutex_lock(&listener->lock);
    struct peer *peer = peer_find(listener, call->connection);
    if (peer) {
        peer->open_calls--;
        peer_set_trust(peer, trust);
    }
    if (peer && bytes) {
        pipe_send(peer->pipe, call->number, bytes);
        listener->last_reply_ms = clock_now_ms();
    }
    LIST_REMOVE(call, siblings);
    pthread_mutex_unlock(&listener->lock);
    request_clear(&call->request);
    free(call);
}

static void answer(struct call *call, const struct reply *reply, enum peer_trust trust)
{
    struct text bytes = {0};
    reply_encode(reply, &bytes);
    if (bytes.length > PROTOCOL_MAX_MESSAGE) {
        text_clear(&bytes);
        reply_encode(&(struct reply){.error = "the answer is too large to send"}, &bytes);
    }
    end_call(call, &bytes, trust);
    text_clear(&bytes);
}

void call_receive(struct peer *peer, uint32_t number, const struct text *message)
{
    struct listener *listener = peer->listener;
    struct call *call = xcalloc(1, sizeof *call);
    *call = (struct call){listener, peer->connection, .number = number};
    struct error err;
    bool valid = request_decode(message->data, message->length, &call->request, &err);
    pthread_mutex_lock(&listener->lock);
    LIST_INSERT_HEAD(&listener->calls, call, siblings);
    if (valid) {
        listener_queue(listener, (struct listener_event){LISTENER_CALL, peer->connection, call});
    }
    pthread_mutex_unlock(&listener->lock);
    if (!valid) {
        bool denied = protocol_version_of(message->data, message->length) != PROTOCOL_VERSION;
        const struct reply reply = {.error = err.message, .error_kind = err.kind, .denied = denied};
        answer(call, &reply, denied ? PEER_DENIED : PEER_UNKNOWN);
    }
}

struct request *call_request(struct call *call)
{
    return &call->request;
}

uint32_t call_connection(const struct call *call)
{
    return call->connection;
}

void call_reply(struct call *call, const struct reply *reply)
{
    answer(call, reply, reply->denied ? PEER_DENIED : PEER_TRUSTED);
}

void call_turn_away(struct call *call, const struct error *err)
{
    answer(call, &(struct reply){.error = (char *)err->message, .error_kind = ERROR_FAILED},
           PEER_DENIED);
}

void call_drop(struct call *call)
{
    end_call(call, NULL, PEER_UNKNOWN);
}

void call_trust(struct call *call)
{
    pthread_mutex_lock(&call->listener->lock);
    struct peer *peer = peer_find(call->listener, call->connection);
    if (peer) {
        peer_set_trust(peer, PEER_TRUSTED);
    }
    pthread_mutex_unlock(&call->listener->lock);
}
