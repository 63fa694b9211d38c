// What the library's own files share.
#pragma once

#include "client/client.h"
#include "schema/wire/link.h"

struct client {
    struct client_options options;
    char *programs;
    char *store;               // The options', or once a private farm starts, the one that it uses.
    struct link *link;         // Has no token until a private farm starts.
    struct private_farm *farm; // Null until then, and with a token of the user's.
};

void client_notify(const struct client *client, struct client_event event);
void client_note(const struct client *client, const char *format, ...) PRINTF_LIKE(2);

// As client_call(), for a request whose reply holds nothing.
bool client_tell(struct client *client, const struct request *request, struct error *err);

// Appends the kinds of this machine's devices for a back end that `patterns` names.
void client_list_gpus(const struct client *client, const char *backend,
                      const struct strings *patterns, struct strings *out);
