// A client's or a worker's connection to the server. One thread at a time.
#pragma once

#include "schema/wire/protocol.h"
#include "schema/wire/token.h"

struct link;

// Connects on first use, and again after any error.
struct link *link_new(const struct token *token);
void link_free(struct link *link);

// Starts the threads that all links share, which the first call would do otherwise.
bool link_prepare(struct error *err);

// Later calls use this token. Returns false if it is the one already in use.
bool link_set_token(struct link *link, const struct token *token);
const struct token *link_token(const struct link *link);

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

// True if that is what ended the last call.
bool link_was_interrupted(const struct link *link);

// Sleeps between attempts. Returns false, at once, if link_interrupt() ends it as it would a call.
bool link_pause(struct link *link, uint64_t ms);

// As link_call(), trying again for about a second while the link is broken.
enum link_result link_insist(struct link *link, const struct request *request, struct reply *reply,
                             uint64_t timeout_ms, struct error *err);

// Each moves a whole file in chunks, and insists on each chunk. A fetched
// file is checked against its digest.
enum link_result link_upload(struct link *link, const char *path, const struct digest *file,
                             struct error *err);
enum link_result link_fetch(struct link *link, const struct digest *file, int fd,
                            struct error *err);

// As link_fetch(), calling `go_on` between chunks. It may use the link, and may stop the transfer.
enum link_result link_fetch_while(struct link *link, const struct digest *file, int fd,
                                  bool (*go_on)(void *context), void *context, struct error *err);
