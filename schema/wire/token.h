// A token is one line that lets its holder reach a server: address, server's public key, secret.
#pragma once

#include "base/hash.h"

struct token {
    char address[272]; // HOST:PORT, or a local address.
    char key[128];     // Encoded, as is the secret. A local server has "-".
    char secret[48];
};

bool token_read(const char *path, struct token *out, struct error *err);

// The file gets mode 0600.
bool token_write(const char *path, const struct token *token, struct error *err);

void token_new_secret(struct token *token);

// What a server keeps in place of the secret.
struct digest token_secret_digest(const char *secret);

// Unpredictable, and never 0: for a worker's session or a job's nonce.
uint64_t token_new_nonce(void);

// A local address is "@NAME", an abstract Unix socket. It needs no TLS, since nothing leaves the
// kernel, which also says whose server it is.
static inline bool address_is_local(const char *address)
{
    return *address == '@';
}

// As nng takes it.
NEVER_NULL char *address_url(const char *address);

// The length of HOST in "HOST:PORT", or -1 if the address has another form. An IPv6 host is in
// brackets.
int address_host_length(const char *address);
