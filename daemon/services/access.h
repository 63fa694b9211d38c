// Who may do what: tokens and their roles.
#pragma once

#include "daemon/services/services.h"

// Each may do all that the one before it may.
enum role {
    ROLE_WORKER,
    ROLE_CLIENT,
    ROLE_ADMIN,
    ROLE_COUNT,
};

struct grant {
    char *name;
    enum role role;
    struct digest secret;
    double created_at;
};

// Starts with only `services` set.
struct access {
    struct services *services;
    struct grant *grants;
    size_t grant_count;
};

// Where to listen: --listen, else loopback on the port in the token files, so that they stay good.
char *access_address(const struct access *access);

// Before the loop runs: loads the tokens, and brings admin.token and worker.token up to date.
bool access_start(struct access *access, struct store *store, struct error *err);

// Prints the commands that join this server.
void access_announce(const struct access *access);
void access_clear(struct access *access);

// Null for a secret that is absent, unknown or revoked. It lasts until tokens change.
const struct grant *access_check(const struct access *access, const char *secret);

// `by` is the name of the caller's token. Revoking is false if there was no such token.
void access_serve_add(struct access *access, const char *by, struct call *call);
bool access_serve_revoke(struct access *access, const char *by, struct call *call);
void access_serve_list(const struct access *access, struct call *call);
