// A client's or a worker's connection to the server, over TLS. One thread at a time.
#pragma once

#include "schema/wire/protocol.h"
#include "schema/wire/token.h"

struct link;

// Connects on first use, and again after any error.
struct link *link_new(const struct token *token);
void link_free(struct link *link);

enum link_result {
    LINK_OK,
    LINK_REFUSED, // The server answered with an error.
    LINK_DENIED,  // Wrong token, server key or protocol version: trying again is of no use.
    LINK_BROKEN,  // Unreachable, silent or interrupted: worth trying again.
};

// Adds the secret, and blocks for the reply, for `timeout_ms` at most. Clear `reply` either way.
enum link_result link_call(struct link *link, const struct request *request, struct reply *reply,
                           uint64_t timeout_ms, struct error *err);

// Ends the call in progress, or else the next one, as LINK_BROKEN. Safe in a signal handler.
void link_interrupt(struct link *link);

// Each moves a whole file in chunks. A fetched file is checked against its digest.
enum link_result link_upload(struct link *link, const char *path, const struct digest *file,
                             struct error *err);
enum link_result link_fetch(struct link *link, const struct digest *file, int fd,
                            struct error *err);
