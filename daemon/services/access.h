// Who may do what: tokens and their roles.
#pragma once

#include "daemon/server.h"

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

// Where to listen: --listen, else loopback on the port in the token files, so that they stay good.
char *access_address(const struct server *server);

// Before the loop runs: loads the tokens, and brings admin.token and worker.token up to date.
bool access_start(struct server *server, struct store *store, struct error *err);

// Prints the commands that join this server.
void access_announce(const struct server *server);
void access_clear(struct server *server);

// Null for a secret that is absent, unknown or revoked. It lasts until tokens change.
const struct grant *access_check(const struct server *server, const char *secret);

void serve_token_add(struct server *server, const struct grant *grant, struct call *call);
void serve_token_revoke(struct server *server, const struct grant *grant, struct call *call);
void serve_token_list(struct server *server, const struct grant *grant, struct call *call);
