// The server's end of the wire. It knows no event loop: its owner is woken, and collects the calls.
#pragma once

#include "schema/wire/protocol.h"
#include "schema/wire/token.h"

struct listener;

struct listener_options {
    const char *address;  // HOST:PORT, where port 0 takes a free one. Null for a new local address.
    const char *key_path; // The server's private key, made (mode 0600) if it is missing.
    uint64_t grace_ms;    // How long a connection may stay untrusted. 0 for 10 seconds.
    size_t spare_descriptors; // Peers leave so many to its owner, or three quarters of those that
                              // are free.

    // Called on one of nng's threads when listener_next() has something.
    void (*wake)(void *context);
    void *context;
};

// Also raises the process's limit on open files as far as it may, since each peer takes one.
struct listener *listener_new(const struct listener_options *options, struct error *err);

// Sends the replies already given, briefly, and drops the calls that have none.
void listener_free(struct listener *listener);

// Fills in the key, and an address that others can dial: the real port, and the host's name in
// place of a wildcard.
void listener_describe(const struct listener *listener, struct token *token);

// How many peers it can have at once, and whether others must now wait for a descriptor.
size_t listener_capacity(const struct listener *listener);
bool listener_is_full(struct listener *listener);

// A request awaiting its reply. Any number may wait, for any time, without holding up others.
struct call;

enum listener_event_kind {
    LISTENER_CALL,
    LISTENER_HANG_UP, // Its calls still need their replies or drops, which go nowhere.
};

struct listener_event {
    enum listener_event_kind kind;
    uint32_t connection;
    struct call *call;
};

// Never blocks. Malformed requests and other versions are answered inside, and never get here.
bool listener_next(struct listener *listener, struct listener_event *out);

// The call owns it, though members may be moved out.
struct request *call_request(struct call *call);
uint32_t call_connection(const struct call *call);

// Each ends the call. An accepted one marks its connection as trusted: others are closed after
// `grace_ms`, and a denied one is closed once it has its answer. Any is closed after five idle
// minutes.
void call_reply(struct call *call, const struct reply *reply);
void call_drop(struct call *call);

// Ends the call with an error that may pass, and closes its connection.
void call_turn_away(struct call *call, const struct error *err);

// Says that the call's token is good, for a call that will be parked.
void call_trust(struct call *call);
