#include <nng/nng.h>
#include <nng/protocol/reqrep0/rep.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "schema/wire/listener_state.h"

enum {
    RECEIVERS = 32, // More than nng has threads, so that a request always finds one waiting.
    SWEEP_MS = 200,
    DEFAULT_GRACE_MS = 10000,
    FLUSH_MS = 50,
};

void listener_queue(struct listener *listener, struct listener_event event)
{
    *ARRAY_PUSH(listener->events, listener->event_count) = event;
    if (!listener->closing) {
        listener->wake(listener->context);
    }
}

bool listener_next(struct listener *listener, struct listener_event *out)
{
    pthread_mutex_lock(&listener->lock);
    bool found = listener->events_taken < listener->event_count;
    if (found) {
        *out = listener->events[listener->events_taken++];
    }
    if (found && 2 * listener->events_taken >= listener->event_count) {
        listener->event_count -= listener->events_taken;
        memmove(listener->events, listener->events + listener->events_taken,
                listener->event_count * sizeof *listener->events);
        listener->events_taken = 0;
    }
    pthread_mutex_unlock(&listener->lock);
    return found;
}

static void on_pipe_event(nng_pipe pipe, nng_pipe_ev event, void *context)
{
    struct listener *listener = context;
    uint32_t connection = nng_pipe_id(pipe);
    pthread_mutex_lock(&listener->lock);
    if (event == NNG_PIPE_EV_ADD_PRE) {
        peers_add(&listener->peers, connection);
        peers_set_deadline(&listener->peers, connection, clock_now_ms() + listener->grace_ms);
    } else {
        peers_remove(&listener->peers, connection);
        listener_queue(listener, (struct listener_event){LISTENER_HANG_UP, connection, NULL});
    }
    pthread_mutex_unlock(&listener->lock);
}

static void on_sweep(void *context)
{
    struct listener *listener = context;
    if (nng_aio_result(listener->sweep) != 0) {
        return;
    }
    size_t count = 0;
    pthread_mutex_lock(&listener->lock);
    uint32_t *due = peers_expire(&listener->peers, clock_now_ms(), &count);
    pthread_mutex_unlock(&listener->lock);
    for (size_t i = 0; i < count; i++) {
        nng_pipe_close((nng_pipe){due[i]});
    }
    free(due);
    nng_sleep_aio(SWEEP_MS, listener->sweep);
}

static int open_socket(struct listener *listener)
{
    int status = nng_rep0_open(&listener->socket);
    nng_socket socket = listener->socket;
    status = status ? status : nng_socket_set_size(socket, NNG_OPT_RECVMAXSZ, PROTOCOL_MAX_MESSAGE);
    status =
        status ? status : nng_pipe_notify(socket, NNG_PIPE_EV_ADD_PRE, on_pipe_event, listener);
    status =
        status ? status : nng_pipe_notify(socket, NNG_PIPE_EV_REM_POST, on_pipe_event, listener);
    status = status ? status : nng_aio_alloc(&listener->sweep, on_sweep, listener);
    for (int i = 0; status == 0 && i < RECEIVERS; i++) {
        calls_await(listener);
    }
    return status;
}

static int start_listening(struct listener *listener, const char *address, nng_tls_config *tls,
                           int *port)
{
    nng_listener endpoint = NNG_LISTENER_INITIALIZER;
    char *url = xformat("tls+tcp://%s", address);
    int status = nng_listener_create(&endpoint, listener->socket, url);
    status = status ? status : nng_listener_set_ptr(endpoint, NNG_OPT_TLS_CONFIG, tls);
    status = status ? status : nng_listener_set_bool(endpoint, NNG_OPT_TCP_NODELAY, true);
    status = status ? status : nng_listener_set_bool(endpoint, NNG_OPT_TCP_KEEPALIVE, true);
    status = status ? status : nng_listener_start(endpoint, 0);
    status = status ? status : nng_listener_get_int(endpoint, NNG_OPT_TCP_BOUND_PORT, port);
    free(url);
    return status;
}

static bool is_wildcard(const char *host)
{
    return !*host || strcmp(host, "*") == 0 || strcmp(host, "0.0.0.0") == 0 ||
           strcmp(host, "[::]") == 0;
}

static bool listen_on(struct listener *listener, const char *address, nng_tls_config *tls,
                      struct error *err)
{
    int port = 0;
    int status = open_socket(listener);
    status = status ? status : start_listening(listener, address, tls, &port);
    if (status != 0) {
        return error_failed(err, "listen on %s: %s", address, nng_strerror(status));
    }
    char host[256];
    snprintf(host, sizeof host, "%.*s", address_host_length(address), address);
    if (is_wildcard(host)) {
        gethostname(host, sizeof host);
    }
    snprintf(listener->token.address, sizeof listener->token.address, "%s:%d", host, port);
    nng_sleep_aio(SWEEP_MS, listener->sweep);
    return true;
}

static void raise_file_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

struct listener *listener_new(const struct listener_options *options, struct error *err)
{
    if (address_host_length(options->address) < 0) {
        error_set(err, ERROR_INPUT, "'%s' is not HOST:PORT, as in 0.0.0.0:7557 or [::1]:7557",
                  options->address);
        return NULL;
    }
    struct listener *listener = xcalloc(1, sizeof *listener);
    listener->grace_ms = options->grace_ms ? options->grace_ms : DEFAULT_GRACE_MS;
    listener->wake = options->wake;
    listener->context = options->context;
    pthread_mutex_init(&listener->lock, NULL);
    raise_file_limit();
    nng_tls_config *tls = tls_for_server(options->key_path, &listener->token, err);
    bool ok = tls && listen_on(listener, options->address, tls, err);
    if (tls) {
        nng_tls_config_free(tls);
    }
    if (!ok) {
        listener_free(listener);
        return NULL;
    }
    return listener;
}

// nng does not say when a reply has left, so the last gets a moment, unless all have hung up.
static void stop_and_flush(struct listener *listener)
{
    pthread_mutex_lock(&listener->lock);
    listener->closing = true;
    uint64_t until = listener->last_reply_ms + FLUSH_MS;
    while (listener->peers.by_connection.count && clock_now_ms() < until) {
        pthread_mutex_unlock(&listener->lock);
        clock_sleep_ms(1);
        pthread_mutex_lock(&listener->lock);
    }
    pthread_mutex_unlock(&listener->lock);
}

void listener_free(struct listener *listener)
{
    if (!listener) {
        return;
    }
    stop_and_flush(listener);
    if (listener->sweep) {
        nng_aio_stop(listener->sweep);
        nng_aio_free(listener->sweep);
    }
    nng_close(listener->socket);
    calls_free(listener);
    peers_clear(&listener->peers);
    free(listener->events);
    pthread_mutex_destroy(&listener->lock);
    free(listener);
}

void listener_describe(const struct listener *listener, struct token *token)
{
    memcpy(token->address, listener->token.address, sizeof token->address);
    memcpy(token->key, listener->token.key, sizeof token->key);
}
