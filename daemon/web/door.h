// Where the dashboard listens, and who is let in.
#pragma once

#include "base/hash.h"

struct door {
    int socket; // Listening, or -1.
    char *url;  // Without the secret.
    struct digest secret;
};

// With a null `address` it takes loopback, on the port that it had last time or, if that is taken,
// on any. The secret is the one in dashboard.token, else a new one. On failure nothing is left
// open.
bool door_open(struct door *door, const char *folder, const char *address, struct error *err);

// `authorization` is the request's header of that name, or null.
bool door_admits(const struct door *door, const char *authorization);
