// The server's key, and the TLS settings that follow from it. No authority is involved: a token
// pins the server's public key.
#pragma once

#include <nng/nng.h>
#include <nng/supplemental/tls/tls.h>

#include "schema/wire/token.h"

// Makes the key file if it is missing, and gives `token` the public half.
nng_tls_config *tls_for_server(const char *key_path, struct token *token, struct error *err);

// Accepts only a server that holds the private half of the token's key.
nng_tls_config *tls_for_client(const struct token *token, struct error *err);

// True if the token's key decodes to a public key.
bool tls_key_is_valid(const struct token *token);

// Fills `bytes` from the OS. It has the shape of mbedTLS's generators, and gives 0.
int tls_random(void *unused, unsigned char *bytes, size_t size);

// Starts nng, or says which limit is too low for it. Call it before making a configuration.
bool tls_prepare(struct error *err);
