#include "schema/wire/pipe.h"

#include <arpa/inet.h>
#include <pthread.h>

#include "schema/wire/protocol.h"

enum {
    MAX_UNSENT = 8
};

struct frame_head {
    uint32_t size; // Both are big-endian.
    uint32_t number;
};

struct pipe {
    nng_stream *stream;
    struct pipe_owner owner;

    // Only the receiver's callback uses these.
    nng_aio *receiver;
    struct frame_head head;
    struct text body; // Null while the head is being read.
    size_t received;

    pthread_mutex_t lock; // For the rest. An operation started on a closed stream may never end.
    int status;           // 0 while it is open.
    nng_aio *sender;
    struct text *unsent;
    size_t unsent_count;
    size_t sent; // Of the first.
};

static void close_locked(struct pipe *pipe, int status)
{
    if (pipe->status == 0) {
        pipe->status = status;
        nng_stream_close(pipe->stream);
    }
}

static void close_with(struct pipe *pipe, int status)
{
    pthread_mutex_lock(&pipe->lock);
    close_locked(pipe, status);
    pthread_mutex_unlock(&pipe->lock);
}

void pipe_close(struct pipe *pipe)
{
    close_with(pipe, NNG_ECLOSED);
}

static void send_more(struct pipe *pipe)
{
    if (pipe->status == 0 && pipe->unsent_count > 0) {
        const struct text *frame = &pipe->unsent[0];
        nng_aio_set_iov(pipe->sender, 1,
                        &(nng_iov){frame->data + pipe->sent, frame->length - pipe->sent});
        nng_stream_send(pipe->stream, pipe->sender);
    }
}

static void on_sent(void *context)
{
    struct pipe *pipe = context;
    pthread_mutex_lock(&pipe->lock);
    pipe->sent += nng_aio_count(pipe->sender);
    if (nng_aio_result(pipe->sender) != 0) {
        close_locked(pipe, nng_aio_result(pipe->sender));
    } else if (pipe->sent == pipe->unsent[0].length) {
        text_clear(&pipe->unsent[0]);
        ARRAY_REMOVE(pipe->unsent, pipe->unsent_count, 0);
        pipe->sent = 0;
    }
    send_more(pipe);
    pthread_mutex_unlock(&pipe->lock);
}

void pipe_send(struct pipe *pipe, uint32_t number, const struct text *message)
{
    const struct frame_head head = {htonl(message->length), htonl(number)};
    pthread_mutex_lock(&pipe->lock);
    if (pipe->unsent_count == MAX_UNSENT) {
        close_locked(pipe, NNG_ETIMEDOUT);
    } else {
        struct text *frame = ARRAY_PUSH(pipe->unsent, pipe->unsent_count);
        text_add_bytes(frame, &head, sizeof head);
        text_add_bytes(frame, message->data, message->length);
    }
    if (pipe->unsent_count == 1) {
        send_more(pipe);
    }
    pthread_mutex_unlock(&pipe->lock);
}

static void receive_more(struct pipe *pipe)
{
    char *part = pipe->body.data ? pipe->body.data : (char *)&pipe->head;
    size_t size = pipe->body.data ? pipe->body.length : sizeof pipe->head;
    pthread_mutex_lock(&pipe->lock);
    int status = pipe->status;
    if (status == 0) {
        nng_aio_set_iov(pipe->receiver, 1,
                        &(nng_iov){part + pipe->received, size - pipe->received});
        nng_stream_recv(pipe->stream, pipe->receiver);
    }
    pthread_mutex_unlock(&pipe->lock);
    if (status != 0) {
        pipe->owner.ended(pipe->owner.context, status);
    }
}

static int take_bytes(struct pipe *pipe, size_t count)
{
    pipe->received += count;
    if (!pipe->body.data && pipe->received == sizeof pipe->head) {
        size_t size = ntohl(pipe->head.size);
        if (size > PROTOCOL_MAX_MESSAGE) {
            return NNG_EMSGSIZE;
        }
        pipe->body = (struct text){xcalloc(size + 1, 1), size, size + 1};
        pipe->received = 0;
    }
    if (pipe->body.data && pipe->received == pipe->body.length) {
        pipe->owner.receive(pipe->owner.context, ntohl(pipe->head.number), pipe->body);
        pipe->body = (struct text){0};
        pipe->received = 0;
    }
    return count ? 0 : NNG_ECONNSHUT;
}

static void on_received(void *context)
{
    struct pipe *pipe = context;
    int status = nng_aio_result(pipe->receiver);
    status = status ? status : take_bytes(pipe, nng_aio_count(pipe->receiver));
    if (status != 0) {
        close_with(pipe, status);
    }
    receive_more(pipe);
}

struct pipe *pipe_new(nng_stream *stream, const struct pipe_owner *owner)
{
    struct pipe *pipe = xcalloc(1, sizeof *pipe);
    *pipe = (struct pipe){.stream = stream, .owner = *owner};
    pthread_mutex_init(&pipe->lock, NULL);
    if (nng_aio_alloc(&pipe->receiver, on_received, pipe) != 0 ||
        nng_aio_alloc(&pipe->sender, on_sent, pipe) != 0) {
        abort(); // Out of memory.
    }
    return pipe;
}

void pipe_start(struct pipe *pipe)
{
    receive_more(pipe);
}

void pipe_free(struct pipe *pipe)
{
    if (!pipe) {
        return;
    }
    pipe_close(pipe);
    nng_aio_stop(pipe->receiver);
    nng_aio_stop(pipe->sender);
    nng_aio_free(pipe->receiver);
    nng_aio_free(pipe->sender);
    nng_stream_free(pipe->stream);
    for (size_t i = 0; i < pipe->unsent_count; i++) {
        text_clear(&pipe->unsent[i]);
    }
    free(pipe->unsent);
    text_clear(&pipe->body);
    pthread_mutex_destroy(&pipe->lock);
    free(pipe);
}
