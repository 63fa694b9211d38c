#include "base/hash.h"

#include <errno.h>
#include <mbedtls/md.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/rng.h"

struct hasher {
    mbedtls_md_context_t context;
};

struct hasher *hasher_new(void)
{
    struct hasher *hasher = xcalloc(1, sizeof *hasher);
    mbedtls_md_init(&hasher->context);
    if (mbedtls_md_setup(&hasher->context, mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), 0) != 0) {
        abort(); // Out of memory.
    }
    mbedtls_md_starts(&hasher->context);
    return hasher;
}

void hasher_add(struct hasher *hasher, const void *bytes, size_t size)
{
    mbedtls_md_update(&hasher->context, bytes, size);
}

void hasher_add_text(struct hasher *hasher, const char *text)
{
    hasher_add(hasher, text ? text : "", text ? strlen(text) + 1 : 1);
}

struct digest hasher_finish(struct hasher *hasher)
{
    struct digest digest;
    mbedtls_md_finish(&hasher->context, digest.bytes);
    mbedtls_md_free(&hasher->context);
    free(hasher);
    return digest;
}

struct digest digest_of(const void *bytes, size_t size)
{
    struct hasher *hasher = hasher_new();
    hasher_add(hasher, bytes, size);
    return hasher_finish(hasher);
}

bool digest_of_file(const char *path, struct digest *out, struct error *err)
{
    int fd = file_open(path);
    struct hasher *hasher = hasher_new();
    char chunk[32768];
    ssize_t got = -1;
    while (fd >= 0 && (got = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk))) > 0) {
        hasher_add(hasher, chunk, got);
    }
    if (got < 0) {
        error_set_errno(err, ERROR_INPUT, "read '%s'", path);
    }
    *out = hasher_finish(hasher);
    if (fd >= 0) {
        close(fd);
    }
    return got == 0;
}

bool digest_equal(const struct digest *a, const struct digest *b)
{
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

bool digest_is_set(const struct digest *digest)
{
    return !digest_equal(digest, &(struct digest){{0}});
}

static const char hex_digits[] = "0123456789abcdef";

struct digest_hex digest_hex(const struct digest *digest)
{
    struct digest_hex hex = {""};
    for (size_t i = 0; i < sizeof digest->bytes; i++) {
        hex.text[2 * i] = hex_digits[digest->bytes[i] >> 4];
        hex.text[2 * i + 1] = hex_digits[digest->bytes[i] & 15];
    }
    return hex;
}

bool digest_parse(const char *hex, struct digest *out)
{
    if (strspn(hex, hex_digits) != 2 * sizeof out->bytes || hex[2 * sizeof out->bytes]) {
        return false;
    }
    for (size_t i = 0; i < sizeof out->bytes; i++) {
        out->bytes[i] = strtoul((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
    }
    return true;
}

uint64_t hash_quick(const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    uint64_t hash = rng_mix(size + 1);
    for (; size >= 8; at += 8, size -= 8) {
        uint64_t word;
        memcpy(&word, at, 8);
        hash = rng_mix(hash ^ word);
    }
    uint64_t tail = 0;
    for (size_t i = 0; i < size; i++) {
        tail = tail << 8 | at[i];
    }
    return rng_mix(hash + tail);
}
