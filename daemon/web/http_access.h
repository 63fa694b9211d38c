// Where the dashboard listens, and who is let in.
#pragma once

#include "base/hash.h"

struct http_access {
    int socket; // Listening, or -1.
    char *url;  // Without the secret.
    struct digest secret;
};

// With a null `address` it takes loopback, on the port that it had last time or, if that is taken,
// on any. The secret is the one in dashboard.token, else a new one. On failure nothing is left
// open.
bool http_access_open(struct http_access *http_access, const char *folder, const char *address,
                      struct error *err);

// `authorization` is the request's header of that name, or null.
bool http_access_admits(const struct http_access *http_access, const char *authorization);
