#include "schema/wire/channel.h"

#include <limits.h>
#include <nng/protocol/reqrep0/req.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "schema/wire/protocol.h"

struct channel {
    nng_socket socket;
    nng_dialer dialer;
    nng_aio *aio;
    int wake_fd;
    int dial_status;
    atomic_bool done; // The step in progress has ended.
    atomic_bool lost;
};

static void on_done(void *context)
{
    struct channel *channel = context;
    channel->done = true;
    eventfd_write(channel->wake_fd, 1);
}

static void on_pipe_removed(nng_pipe pipe, nng_pipe_ev event, void *context)
{
    (void)pipe;
    (void)event;
    struct channel *channel = context;
    channel->lost = true;
    eventfd_write(channel->wake_fd, 1);
}

static int await_step(struct channel *channel, const struct channel_wait *wait)
{
    while (!channel->done) {
        uint64_t now = clock_now_ms();
        if (channel->lost || now >= wait->deadline_ms) {
            return channel->lost ? NNG_ECONNSHUT : NNG_ETIMEDOUT;
        }
        uint64_t left = wait->deadline_ms - now;
        struct pollfd fds[] = {{channel->wake_fd, POLLIN, 0}, {wait->interrupt_fd, POLLIN, 0}};
        poll(fds, COUNT_OF(fds), left < INT_MAX ? (int)left : INT_MAX);
        if (fds[1].revents) {
            return NNG_EINTR;
        }
        eventfd_read(channel->wake_fd, &(eventfd_t){0});
    }
    return 0;
}

static int configure(struct channel *channel, const char *address, nng_tls_config *tls)
{
    int status = nng_req0_open(&channel->socket);
    nng_socket socket = channel->socket;
    char *url = xformat("tls+tcp://%s", address);
    status = status ? status : nng_aio_alloc(&channel->aio, on_done, channel);
    status = status ? status : nng_socket_set_ms(socket, NNG_OPT_REQ_RESENDTIME, -1);
    status = status ? status : nng_socket_set_ms(socket, NNG_OPT_RECONNMINT, INT32_MAX / 2);
    status = status ? status : nng_socket_set_size(socket, NNG_OPT_RECVMAXSZ, PROTOCOL_MAX_MESSAGE);
    status =
        status ? status : nng_pipe_notify(socket, NNG_PIPE_EV_REM_POST, on_pipe_removed, channel);
    status = status ? status : nng_dialer_create(&channel->dialer, socket, url);
    status = status ? status : nng_dialer_set_ptr(channel->dialer, NNG_OPT_TLS_CONFIG, tls);
    status = status ? status : nng_dialer_set_bool(channel->dialer, NNG_OPT_TCP_NODELAY, true);
    free(url);
    return status;
}

// Only a blocking dial says why it failed, and only closing its socket ends it: hence a thread.
static void *dial(void *context)
{
    struct channel *channel = context;
    channel->dial_status = nng_dialer_start(channel->dialer, 0);
    on_done(channel);
    return NULL;
}

static int connect_channel(struct channel *channel, const struct channel_wait *wait)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, dial, channel) != 0) {
        return NNG_ENOMEM;
    }
    int status = await_step(channel, wait);
    if (status != 0) {
        nng_close(channel->socket);
    }
    pthread_join(thread, NULL);
    return status ? status : channel->dial_status;
}

int channel_open(struct channel **out, const char *address, nng_tls_config *tls,
                 const struct channel_wait *wait)
{
    struct channel *channel = xcalloc(1, sizeof *channel);
    channel->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    int status = channel->wake_fd < 0 ? NNG_ENOFILES : configure(channel, address, tls);
    status = status ? status : connect_channel(channel, wait);
    if (status != 0) {
        channel_close(channel);
    }
    *out = status ? NULL : channel;
    return status;
}

// Gives the operation's own result if it ended in time, whatever else happened meanwhile.
static int run_step(struct channel *channel, void (*start)(nng_socket, nng_aio *),
                    const struct channel_wait *wait)
{
    channel->done = false;
    start(channel->socket, channel->aio);
    int status = await_step(channel, wait);
    if (status != 0) {
        nng_aio_cancel(channel->aio);
    }
    nng_aio_wait(channel->aio);
    int result = nng_aio_result(channel->aio);
    return result && status ? status : result;
}

int channel_exchange(struct channel *channel, const struct text *request, nng_msg **out,
                     const struct channel_wait *wait)
{
    nng_msg *message = NULL;
    *out = NULL;
    if (nng_msg_alloc(&message, request->length) != 0) {
        return NNG_ENOMEM;
    }
    memcpy(nng_msg_body(message), request->data, request->length);
    nng_aio_set_msg(channel->aio, message);
    int status = run_step(channel, nng_send_aio, wait);
    if (status != 0) {
        nng_msg_free(message);
    }

    // nng 1.5.2 crashes if a receive is cancelled while its send is pending, so they take turns.
    status = status ? status : run_step(channel, nng_recv_aio, wait);
    if (status == 0) {
        *out = nng_aio_get_msg(channel->aio);
    } else if (status != NNG_EINTR) {
        channel->lost = true;
    }
    return status;
}

bool channel_usable(const struct channel *channel)
{
    return channel && !channel->lost;
}

void channel_close(struct channel *channel)
{
    if (!channel) {
        return;
    }
    nng_close(channel->socket);
    if (channel->aio) {
        nng_aio_free(channel->aio);
    }
    close(channel->wake_fd);
    free(channel);
}
