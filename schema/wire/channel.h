// A client's end of one connection, carrying one request and its reply at a time.
#pragma once

#include "base/text.h"
#include "schema/wire/tls.h"

struct channel;

// A wait ends with NNG_EINTR while `interrupt_fd` is readable, and with NNG_ETIMEDOUT at
// `deadline_ms`, by clock_now_ms().
struct channel_wait {
    int interrupt_fd;
    uint64_t deadline_ms;
};

// These give 0 or one of nng's errors. Opening fails unless the server has proved its key or, at a
// local address, where `tls` is null, is the same user's.
int channel_open(struct channel **out, const char *address, nng_tls_config *tls,
                 const struct channel_wait *wait);
int channel_exchange(struct channel *channel, const struct text *request, struct text *reply,
                     const struct channel_wait *wait);

// False once the peer has hung up, or an exchange has failed other than by an interruption.
bool channel_usable(const struct channel *channel);
void channel_close(struct channel *channel);
