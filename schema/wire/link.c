#include "schema/wire/link.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/capacity.h"
#include "base/clock.h"
#include "schema/wire/channel.h"

// nng reports a handshake that is cut short as it does a wrong key, so only a run of them counts.
enum {
    HANDSHAKE_ATTEMPTS = 3
};

struct link {
    struct token token;
    nng_tls_config *tls;
    struct channel *channel;
    int interrupt_fd;
    int status; // nng's, of the last call.
};

struct link *link_new(const struct token *token)
{
    struct link *link = xcalloc(1, sizeof *link);
    link->token = *token;
    link->interrupt_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return link;
}

bool link_prepare(struct error *err)
{
    return tls_prepare(err);
}

static void forget_server(struct link *link)
{
    channel_close(link->channel);
    link->channel = NULL;
    if (link->tls) {
        nng_tls_config_free(link->tls);
        link->tls = NULL;
    }
}

void link_free(struct link *link)
{
    if (link) {
        forget_server(link);
        close(link->interrupt_fd);
        free(link);
    }
}

bool link_set_token(struct link *link, const struct token *token)
{
    if (strcmp(token->address, link->token.address) == 0 &&
        strcmp(token->key, link->token.key) == 0 &&
        strcmp(token->secret, link->token.secret) == 0) {
        return false;
    }
    forget_server(link);
    link->token = *token;
    return true;
}

const struct token *link_token(const struct link *link)
{
    return &link->token;
}

void link_interrupt(struct link *link)
{
    eventfd_write(link->interrupt_fd, 1);
}

bool link_was_interrupted(const struct link *link)
{
    return link->status == NNG_EINTR;
}

static bool take_interrupt(struct link *link)
{
    return eventfd_read(link->interrupt_fd, &(eventfd_t){0}) == 0;
}

bool link_pause(struct link *link, uint64_t ms)
{
    poll(&(struct pollfd){.fd = link->interrupt_fd, .events = POLLIN}, 1, (int)ms);
    return !take_interrupt(link);
}

static bool is_tls_failure(int status)
{
    return status == NNG_ECRYPTO || status == NNG_EPEERAUTH;
}

static int ensure_channel(struct link *link, const struct channel_wait *wait)
{
    if (channel_usable(link->channel)) {
        return 0;
    }
    channel_close(link->channel);
    int status = NNG_ECRYPTO;
    for (int attempt = 0; attempt < HANDSHAKE_ATTEMPTS && is_tls_failure(status); attempt++) {
        status = channel_open(&link->channel, link->token.address, link->tls, wait);
    }
    return status;
}

static enum link_result explain_failure(struct link *link, struct error *err)
{
    const char *address = link->token.address;
    if (link->status == NNG_EINTR) {
        take_interrupt(link);
        error_set(err, ERROR_FAILED, "interrupted");
    } else if (link->channel) {
        error_set(err, ERROR_FAILED, "the server at %s %s", address,
                  link->status == NNG_ETIMEDOUT ? "did not answer in time" : "hung up");
    } else if (is_tls_failure(link->status)) {
        error_set(err, ERROR_FAILED,
                  "what answers at %s is not the server that this token is for (its key differs): "
                  "get a new token from it, or correct the address",
                  address);
        return LINK_DENIED;
    } else if (link->status == NNG_ENOFILES) {
        error_set(err, ERROR_FAILED,
                  "no file descriptor is left to reach the server with: " RAISE_DESCRIPTORS);
    } else {
        error_set(err, ERROR_FAILED, "cannot reach the server at %s: %s", address,
                  link->status == NNG_EADDRINVAL ? "No such host" : nng_strerror(link->status));
    }
    return LINK_BROKEN;
}

static enum link_result read_reply(const struct text *message, struct reply *reply,
                                   struct error *err)
{
    if (!reply_decode(message->data, message->length, reply, err)) {
        long version = protocol_version_of(message->data, message->length);
        err->kind = ERROR_FAILED;
        return version && version != PROTOCOL_VERSION ? LINK_DENIED : LINK_BROKEN;
    }
    if (!reply->error && !reply->denied) {
        return LINK_OK;
    }
    bool known = reply->error_kind == ERROR_INPUT || reply->error_kind == ERROR_NO_ANSWER;
    error_set(err, known ? reply->error_kind : ERROR_FAILED, "%s",
              reply->error ? reply->error : "the server does not accept this token");
    return reply->denied ? LINK_DENIED : LINK_REFUSED;
}

static enum link_result exchange(struct link *link, const struct text *bytes, struct reply *reply,
                                 uint64_t timeout_ms, struct error *err)
{
    const struct channel_wait wait = {link->interrupt_fd, clock_now_ms() + timeout_ms};
    if (!tls_prepare(err) || (!address_is_local(link->token.address) && !link->tls &&
                              !(link->tls = tls_for_client(&link->token, err)))) {
        return LINK_DENIED;
    }
    struct text message = {0};
    link->status = take_interrupt(link) ? NNG_EINTR : ensure_channel(link, &wait);
    if (link->status == 0) {
        link->status = channel_exchange(link->channel, bytes, &message, &wait);
    }
    enum link_result result =
        link->status ? explain_failure(link, err) : read_reply(&message, reply, err);
    text_clear(&message);
    if (!channel_usable(link->channel) || result == LINK_DENIED) {
        channel_close(link->channel);
        link->channel = NULL;
    }
    return result;
}

enum link_result link_call(struct link *link, const struct request *request, struct reply *reply,
                           uint64_t timeout_ms, struct error *err)
{
    struct request sent = *request;
    struct text bytes = {0};
    sent.secret = link->token.secret;
    request_encode(&sent, &bytes);
    *reply = (struct reply){0};

    // The server would drop the connection without a word.
    enum link_result result = LINK_REFUSED;
    if (bytes.length > PROTOCOL_MAX_MESSAGE ||
        bytes.length - sent.payload.length > PROTOCOL_MAX_REQUEST_HEAD) {
        error_set(err, ERROR_INPUT, "the request is too large to send (%zu bytes)", bytes.length);
    } else {
        result = exchange(link, &bytes, reply, timeout_ms, err);
    }
    text_clear(&bytes);
    return result;
}

enum link_result link_insist(struct link *link, const struct request *request, struct reply *reply,
                             uint64_t timeout_ms, struct error *err)
{
    for (uint64_t pause_ms = 40;; pause_ms *= 2) {
        enum link_result result = link_call(link, request, reply, timeout_ms, err);
        if (result != LINK_BROKEN || link->status == NNG_EINTR || link->status == NNG_ETIMEDOUT ||
            pause_ms > 1000 || !link_pause(link, pause_ms)) {
            return result;
        }
        reply_clear(reply);
    }
}
