#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/capacity.h"
#include "base/clock.h"
#include "schema/wire/listener_state.h"
#include "schema/wire/tls.h"

enum {
    SWEEP_MS = 100,
    DEFAULT_GRACE_MS = 10000,
    FLUSH_MS = 50,
    LEAST_PEERS = 3,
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

// Call it with the lock held.
static void accept_next(struct listener *listener)
{
    listener->accepting =
        !listener->closing && listener->peers_by_connection.count < listener->capacity;
    if (listener->accepting) {
        nng_stream_listener_accept(listener->endpoint, listener->acceptor);
    }
}

// After a failure, such as having no descriptor left, the next sweep tries again.
static void on_accepted(void *context)
{
    struct listener *listener = context;
    bool accepted = nng_aio_result(listener->acceptor) == 0;
    if (accepted) {
        peer_add(listener, nng_aio_get_output(listener->acceptor, 0));
    }
    pthread_mutex_lock(&listener->lock);
    listener->accepting = false;
    listener->lacks_descriptors = nng_aio_result(listener->acceptor) == NNG_ENOFILES;
    if (accepted) {
        accept_next(listener);
    }
    pthread_mutex_unlock(&listener->lock);
}

// Freeing a pipe waits for nng's threads, so this has one of its own.
static void *sweep(void *context)
{
    struct listener *listener = context;
    pthread_mutex_lock(&listener->lock);
    while (!listener->closing) {
        if (!listener->accepting) {
            accept_next(listener);
        }
        uint64_t at_ms = clock_now_ms() + SWEEP_MS;
        const struct timespec at = {.tv_sec = at_ms / 1000, .tv_nsec = at_ms % 1000 * 1000000};
        pthread_cond_clockwait(&listener->closed, &listener->lock, CLOCK_MONOTONIC, &at);
        pthread_mutex_unlock(&listener->lock);
        peers_sweep(listener, false);
        pthread_mutex_lock(&listener->lock);
    }
    pthread_mutex_unlock(&listener->lock);
    return NULL;
}

// `tls` is null at a local address.
static bool bind_to(struct listener *listener, const char *address, nng_tls_config *tls,
                    struct error *err)
{
    char *url = address_url(address);
    int status = nng_stream_listener_alloc(&listener->endpoint, url);
    nng_stream_listener *endpoint = listener->endpoint;
    if (tls) {
        status = status ? status : nng_stream_listener_set_ptr(endpoint, NNG_OPT_TLS_CONFIG, tls);
        status =
            status ? status : nng_stream_listener_set_bool(endpoint, NNG_OPT_TCP_NODELAY, true);
    }
    status = status ? status : nng_stream_listener_listen(endpoint);
    status = status ? status : nng_aio_alloc(&listener->acceptor, on_accepted, listener);
    free(url);
    return status == 0 || error_failed(err, "listen on %s: %s", address, nng_strerror(status));
}

static bool listen_locally(struct listener *listener, struct error *err)
{
    struct token *token = &listener->token;
    snprintf(token->address, sizeof token->address, "@tune-%" PRIx64, token_new_nonce());
    snprintf(token->key, sizeof token->key, "-");
    return bind_to(listener, token->address, NULL, err);
}

static bool is_wildcard(const char *host)
{
    return !*host || strcmp(host, "*") == 0 || strcmp(host, "0.0.0.0") == 0 ||
           strcmp(host, "[::]") == 0;
}

static bool listen_on_network(struct listener *listener, const struct listener_options *options,
                              struct error *err)
{
    const char *address = options->address;
    if (address_host_length(address) < 0) {
        return error_input(err, "'%s' is not HOST:PORT, as in 0.0.0.0:7557 or [::1]:7557", address);
    }
    nng_tls_config *tls = tls_for_server(options->key_path, &listener->token, err);
    bool ok = tls && bind_to(listener, address, tls, err);
    if (tls) {
        nng_tls_config_free(tls);
    }
    int port = 0;
    if (ok) {
        nng_stream_listener_get_int(listener->endpoint, NNG_OPT_TCP_BOUND_PORT, &port);
    }
    char host[256];
    snprintf(host, sizeof host, "%.*s", address_host_length(address), address);
    if (is_wildcard(host)) {
        gethostname(host, sizeof host);
    }
    snprintf(listener->token.address, sizeof listener->token.address, "%s:%d", host, port);
    return ok;
}

static bool start_sweeping(struct listener *listener, struct error *err)
{
    errno = pthread_create(&listener->sweeper, NULL, sweep, listener);
    listener->started = errno == 0;
    return listener->started || error_errno(err, "start a thread to listen on");
}

static void raise_file_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static size_t peers_that_fit(size_t spare_descriptors)
{
    size_t left = capacity_descriptors();
    left -= spare_descriptors < left / 4 * 3 ? spare_descriptors : left / 4 * 3;
    return left > LEAST_PEERS ? left : LEAST_PEERS;
}

struct listener *listener_new(const struct listener_options *options, struct error *err)
{
    struct listener *listener = xcalloc(1, sizeof *listener);
    listener->grace_ms = options->grace_ms ? options->grace_ms : DEFAULT_GRACE_MS;
    listener->wake = options->wake;
    listener->context = options->context;
    pthread_mutex_init(&listener->lock, NULL);
    pthread_cond_init(&listener->closed, NULL);
    raise_file_limit();
    bool ok = tls_prepare(err);
    listener->capacity = peers_that_fit(options->spare_descriptors);
    ok = ok &&
         (options->address ? listen_on_network(listener, options, err)
                           : listen_locally(listener, err)) &&
         start_sweeping(listener, err);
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
    pthread_cond_signal(&listener->closed);
    uint64_t until = listener->last_reply_ms + FLUSH_MS;
    while (listener->peers_by_connection.count && clock_now_ms() < until) {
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
    if (listener->started) {
        pthread_join(listener->sweeper, NULL);
    }
    if (listener->acceptor) {
        nng_stream_listener_close(listener->endpoint);
        nng_aio_stop(listener->acceptor);
        nng_aio_free(listener->acceptor);
    }
    peers_sweep(listener, true);
    nng_stream_listener_free(listener->endpoint);
    while (!LIST_EMPTY(&listener->calls)) {
        call_drop(LIST_FIRST(&listener->calls));
    }
    map_clear(&listener->peers_by_connection, NULL);
    pthread_cond_destroy(&listener->closed);
    free(listener->events);
    pthread_mutex_destroy(&listener->lock);
    free(listener);
}

size_t listener_capacity(const struct listener *listener)
{
    return listener->capacity;
}

bool listener_is_full(struct listener *listener)
{
    pthread_mutex_lock(&listener->lock);
    bool is_full =
        listener->lacks_descriptors || listener->peers_by_connection.count >= listener->capacity;
    pthread_mutex_unlock(&listener->lock);
    return is_full;
}

void listener_describe(const struct listener *listener, struct token *token)
{
    memcpy(token->address, listener->token.address, sizeof token->address);
    memcpy(token->key, listener->token.key, sizeof token->key);
}
