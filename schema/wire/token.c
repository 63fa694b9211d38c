#include "schema/wire/token.h"

#include <ctype.h>
#include <mbedtls/base64.h>
#include <stdio.h>

#include "base/file.h"
#include "base/text_file.h"
#include "schema/wire/tls.h"

enum {
    SECRET_BYTES = 24,
    SECRET_LENGTH = SECRET_BYTES / 3 * 4,
    MAX_FILE = 1 << 20,
};

char *address_url(const char *address)
{
    return address_is_local(address) ? xformat("abstract://%s", address + 1)
                                     : xformat("tls+tcp://%s", address);
}

int address_host_length(const char *address)
{
    const char *colon = strrchr(address, ':');
    if (!colon || !isdigit((unsigned char)colon[1])) {
        return -1;
    }
    char *end = NULL;
    size_t length = colon - address;
    bool bracketed = length > 2 && address[0] == '[' && colon[-1] == ']';
    bool valid = strtoul(colon + 1, &end, 10) <= 65535 && !*end && length <= 255 &&
                 strcspn(address, bracketed ? " /@?#" : " /@?#[]:") >= length;
    return valid ? (int)length : -1;
}

// Mail and editors add blank lines and line breaks between the words.
static bool parse_token(const char *text, struct token *out)
{
    char extra[2];
    return sscanf(text, "%271s %127s %47s %1s", out->address, out->key, out->secret, extra) == 3 &&
           strlen(out->secret) == SECRET_LENGTH &&
           (address_is_local(out->address) ||
            (address_host_length(out->address) > 0 && tls_key_is_valid(out)));
}

bool token_read(const char *path, struct token *out, struct error *err)
{
    struct text text = {0};
    struct token token = {0};
    bool ok = text_file_read(path, MAX_FILE, &text, err);
    if (ok && !parse_token(text.data, &token)) {
        ok = error_input(err,
                         "'%s' is not a whole token (HOST:PORT, key and secret): copy the file "
                         "again from the server",
                         path);
    }
    if (ok) {
        *out = token;
    }
    text_clear(&text);
    return ok;
}

bool token_write(const char *path, const struct token *token, struct error *err)
{
    char *line = xformat("%s %s %s\n", token->address, token->key, token->secret);
    bool ok = file_write(path, line, strlen(line), 0600, err);
    free(line);
    return ok;
}

void token_new_secret(struct token *token)
{
    unsigned char bytes[SECRET_BYTES];
    tls_random(NULL, bytes, sizeof bytes);
    mbedtls_base64_encode((unsigned char *)token->secret, sizeof token->secret, &(size_t){0}, bytes,
                          sizeof bytes);
}

struct digest token_secret_digest(const char *secret)
{
    return digest_of(secret ? secret : "", secret ? strlen(secret) : 0);
}

uint64_t token_new_nonce(void)
{
    uint64_t nonce;
    tls_random(NULL, (unsigned char *)&nonce, sizeof nonce);
    return nonce >> 11 | 1; // Exact in any JSON reader.
}
