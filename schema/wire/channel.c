#include "schema/wire/channel.h"

#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "schema/wire/pipe.h"

struct channel {
    struct pipe *pipe;
    int wake_fd;
    atomic_bool done; // What is awaited has happened.
    atomic_int lost;  // Why it is of no more use, or 0.

    pthread_mutex_t lock; // For the rest.
    uint32_t awaited;     // The number of the last request. The server's greeting has 0.
    struct text reply;
};

static void on_done(void *context)
{
    struct channel *channel = context;
    channel->done = true;
    eventfd_write(channel->wake_fd, 1);
}

// The reply to an interrupted request is dropped.
static void on_message(void *context, uint32_t number, struct text message)
{
    struct channel *channel = context;
    pthread_mutex_lock(&channel->lock);
    if (number == channel->awaited && !channel->reply.data) {
        channel->reply = message;
        on_done(channel);
    } else {
        text_clear(&message);
    }
    pthread_mutex_unlock(&channel->lock);
}

static void on_ended(void *context, int status)
{
    struct channel *channel = context;
    channel->lost = status;
    eventfd_write(channel->wake_fd, 1);
}

static int await(struct channel *channel, const struct channel_wait *wait)
{
    for (uint64_t now = clock_now_ms(); !channel->done && !channel->lost && now < wait->deadline_ms;
         now = clock_now_ms()) {
        uint64_t left = wait->deadline_ms - now;
        struct pollfd fds[] = {{channel->wake_fd, POLLIN, 0}, {wait->interrupt_fd, POLLIN, 0}};
        poll(fds, COUNT_OF(fds), left < INT_MAX ? (int)left : INT_MAX);
        if (fds[1].revents) {
            return NNG_EINTR;
        }
        eventfd_read(channel->wake_fd, &(eventfd_t){0});
    }
    int lost = channel->lost;
    return channel->done ? 0 : lost ? lost : NNG_ETIMEDOUT;
}

// Anyone may take the name of a local server that has ended.
static int check_owner(nng_stream *stream)
{
    uint64_t owner = 0;
    int status = nng_stream_get_uint64(stream, NNG_OPT_IPC_PEER_UID, &owner);
    return status ? status : owner == geteuid() ? 0 : NNG_EPERM;
}

static int dial(struct channel *channel, nng_stream_dialer *dialer, bool is_local,
                const struct channel_wait *wait)
{
    nng_aio *aio = NULL;
    if (nng_aio_alloc(&aio, on_done, channel) != 0) {
        return NNG_ENOMEM;
    }
    nng_stream_dialer_dial(dialer, aio);
    int status = await(channel, wait);
    if (status != 0) {
        nng_stream_dialer_close(dialer); // In nng 1.12, a cancel may leak the connection.
    }
    nng_aio_wait(aio);
    if (nng_aio_get_output(aio, 0)) { // It may have connected just as we gave up.
        const struct pipe_owner owner = {channel, on_message, on_ended};
        channel->pipe = pipe_new(nng_aio_get_output(aio, 0), &owner);
    }
    status = status ? status : nng_aio_result(aio);
    status = status || !is_local ? status : check_owner(nng_aio_get_output(aio, 0));
    nng_aio_free(aio);
    return status;
}

static int connect_to(struct channel *channel, const char *address, nng_tls_config *tls,
                      const struct channel_wait *wait)
{
    nng_stream_dialer *dialer = NULL;
    char *url = address_url(address);
    int status = nng_stream_dialer_alloc(&dialer, url);
    if (!address_is_local(address)) {
        status = status ? status : nng_stream_dialer_set_ptr(dialer, NNG_OPT_TLS_CONFIG, tls);
        status = status ? status : nng_stream_dialer_set_bool(dialer, NNG_OPT_TCP_NODELAY, true);
    }
    status = status ? status : dial(channel, dialer, address_is_local(address), wait);
    nng_stream_dialer_free(dialer);
    free(url);
    return status;
}

int channel_open(struct channel **out, const char *address, nng_tls_config *tls,
                 const struct channel_wait *wait)
{
    struct channel *channel = xcalloc(1, sizeof *channel);
    pthread_mutex_init(&channel->lock, NULL);
    channel->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    int status = channel->wake_fd < 0 ? NNG_ENOFILES : connect_to(channel, address, tls, wait);
    if (status == 0) {
        channel->done = false;
        pipe_start(channel->pipe);
        status = await(channel, wait);
    }
    if (status != 0) {
        channel_close(channel);
    }
    *out = status ? NULL : channel;
    return status;
}

// Gives up on the last request, and returns its reply, if that has come.
static struct text move_on(struct channel *channel)
{
    pthread_mutex_lock(&channel->lock);
    struct text reply = channel->reply;
    channel->reply = (struct text){0};
    channel->awaited++;
    channel->done = false;
    pthread_mutex_unlock(&channel->lock);
    return reply;
}

int channel_exchange(struct channel *channel, const struct text *request, struct text *reply,
                     const struct channel_wait *wait)
{
    struct text stale = move_on(channel);
    text_clear(&stale);
    pipe_send(channel->pipe, channel->awaited, request);
    int status = await(channel, wait);
    if (status == 0) {
        *reply = move_on(channel);
    } else if (status != NNG_EINTR) {
        channel->lost = status;
    }
    return status;
}

bool channel_usable(const struct channel *channel)
{
    return channel && !channel->lost;
}

void channel_close(struct channel *channel)
{
    if (channel) {
        pipe_free(channel->pipe);
        close(channel->wake_fd);
        text_clear(&channel->reply);
        pthread_mutex_destroy(&channel->lock);
        free(channel);
    }
}
