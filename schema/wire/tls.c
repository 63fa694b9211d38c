#include "schema/wire/tls.h"

#include <mbedtls/base64.h>
#include <mbedtls/ecp.h>
#include <mbedtls/version.h>
#include <mbedtls/x509_crt.h>
#include <stdatomic.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/capacity.h"
#include "base/file.h"

// Every server goes by this name, since addresses vary and nng checks nothing without a name.
#define SERVER_NAME "tune-server"

enum {
    LEAST_DESCRIPTORS = 5 // For nng itself, and one connection.
};

struct pem {
    char text[1024];
};

int tls_random(void *unused, unsigned char *bytes, size_t size)
{
    (void)unused;
    for (size_t done = 0; done < size;) {
        size_t part = size - done < 256 ? size - done : 256;
        if (getentropy(bytes + done, part) != 0) {
            abort(); // The kernel is older than any that our libraries run on.
        }
        done += part;
    }
    return 0;
}

static bool generate_key(mbedtls_pk_context *key)
{
    return mbedtls_pk_setup(key, mbedtls_pk_info_from_type(MBEDTLS_PK_ECKEY)) == 0 &&
           mbedtls_ecp_gen_key(MBEDTLS_ECP_DP_SECP256R1, mbedtls_pk_ec(*key), tls_random, NULL) ==
               0;
}

static int set_serial(mbedtls_x509write_cert *draft)
{
#if MBEDTLS_VERSION_NUMBER >= 0x03040000
    return mbedtls_x509write_crt_set_serial_raw(draft, (unsigned char[]){1}, 1);
#else
    mbedtls_mpi serial;
    mbedtls_mpi_init(&serial);
    int status = mbedtls_mpi_lset(&serial, 1) || mbedtls_x509write_crt_set_serial(draft, &serial);
    mbedtls_mpi_free(&serial);
    return status;
#endif
}

// Valid from 1970 on, for boards that have no clock.
static bool write_certificate(mbedtls_pk_context *subject, mbedtls_pk_context *signer,
                              struct pem *out)
{
    mbedtls_x509write_cert draft;
    mbedtls_x509write_crt_init(&draft);
    mbedtls_x509write_crt_set_md_alg(&draft, MBEDTLS_MD_SHA256);
    mbedtls_x509write_crt_set_subject_key(&draft, subject);
    mbedtls_x509write_crt_set_issuer_key(&draft, signer);
    bool ok = set_serial(&draft) == 0 &&
              mbedtls_x509write_crt_set_subject_name(&draft, "CN=" SERVER_NAME) == 0 &&
              mbedtls_x509write_crt_set_issuer_name(&draft, "CN=" SERVER_NAME) == 0 &&
              mbedtls_x509write_crt_set_validity(&draft, "19700101000000", "99991231235959") == 0 &&
              mbedtls_x509write_crt_set_basic_constraints(&draft, true, -1) == 0 &&
              mbedtls_x509write_crt_pem(&draft, (unsigned char *)out->text, sizeof out->text,
                                        tls_random, NULL) == 0;
    mbedtls_x509write_crt_free(&draft);
    return ok;
}

static bool read_key(const char *path, mbedtls_pk_context *key)
{
#if MBEDTLS_VERSION_MAJOR >= 3
    return mbedtls_pk_parse_keyfile(key, path, NULL, tls_random, NULL) == 0;
#else
    return mbedtls_pk_parse_keyfile(key, path, NULL) == 0;
#endif
}

static bool load_key(const char *path, mbedtls_pk_context *key, struct pem *pem, struct error *err)
{
    bool is_new = access(path, F_OK) != 0;
    if (!(is_new ? generate_key(key) : read_key(path, key)) ||
        mbedtls_pk_write_key_pem(key, (unsigned char *)pem->text, sizeof pem->text) != 0) {
        return error_failed(err,
                            "'%s' is unreadable or holds no server key: restore it, or delete it "
                            "and hand out new tokens",
                            path);
    }
    return !is_new || file_write(path, pem->text, strlen(pem->text), 0600, err);
}

static bool encode_public_key(mbedtls_pk_context *key, struct token *token)
{
    unsigned char der[128]; // Filled from its end.
    int size = mbedtls_pk_write_pubkey_der(key, der, sizeof der);
    return size > 0 && mbedtls_base64_encode((unsigned char *)token->key, sizeof token->key,
                                             &(size_t){0}, der + sizeof der - size, size) == 0;
}

static bool decode_public_key(const struct token *token, mbedtls_pk_context *key)
{
    unsigned char der[128];
    size_t size = 0;
    return mbedtls_base64_decode(der, sizeof der, &size, (const unsigned char *)token->key,
                                 strlen(token->key)) == 0 &&
           mbedtls_pk_parse_public_key(key, der, size) == 0;
}

bool tls_key_is_valid(const struct token *token)
{
    mbedtls_pk_context key;
    mbedtls_pk_init(&key);
    bool valid = decode_public_key(token, &key);
    mbedtls_pk_free(&key);
    return valid;
}

static nng_tls_config *finish_config(nng_tls_config *config, int status, struct error *err)
{
    if (status == 0) {
        return config;
    }
    error_set(err, ERROR_FAILED, "set up TLS: %s%s", nng_strerror(status),
              status == NNG_ENOTSUP ? " (nng must be built with NNG_ENABLE_TLS)" : "");
    if (config) {
        nng_tls_config_free(config);
    }
    return NULL;
}

// At most: nng's pool for callbacks, its fixed threads, and in later versions two for each core.
static size_t nng_thread_count(void)
{
    size_t cores = (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    cores = cores < 8 ? cores : 8;
    return 2 * cores + 9 + (NNG_MAJOR_VERSION > 1 || NNG_MINOR_VERSION > 5 ? 2 * cores : 0);
}

bool tls_prepare(struct error *err)
{
    static atomic_bool is_prepared; // As nng is, for the whole process.
    if (is_prepared) {
        return true;
    }
    if (!capacity_check(nng_thread_count(), LEAST_DESCRIPTORS, err)) {
        return false;
    }
    nng_tls_config *config = NULL;
    int status = nng_tls_config_alloc(&config, NNG_TLS_MODE_CLIENT);
    if (finish_config(config, status, err)) {
        nng_tls_config_free(config);
        is_prepared = true;
    }
    return is_prepared;
}

nng_tls_config *tls_for_server(const char *key_path, struct token *token, struct error *err)
{
    struct pem key_pem;
    struct pem certificate;
    mbedtls_pk_context key;
    mbedtls_pk_init(&key);
    bool ok = load_key(key_path, &key, &key_pem, err) &&
              ((encode_public_key(&key, token) && write_certificate(&key, &key, &certificate)) ||
               error_failed(err, "'%s' does not hold a P-256 key", key_path));
    mbedtls_pk_free(&key);
    if (!ok) {
        return NULL;
    }
    nng_tls_config *config = NULL;
    int status = nng_tls_config_alloc(&config, NNG_TLS_MODE_SERVER);
    status =
        status ? status : nng_tls_config_own_cert(config, certificate.text, key_pem.text, NULL);
    return finish_config(config, status, err);
}

// Nobody checks a trust anchor's own signature, so any key may sign this one.
static bool write_anchor(const struct token *token, struct pem *out)
{
    mbedtls_pk_context pinned;
    mbedtls_pk_context signer;
    mbedtls_pk_init(&pinned);
    mbedtls_pk_init(&signer);
    bool ok = decode_public_key(token, &pinned) && generate_key(&signer) &&
              write_certificate(&pinned, &signer, out);
    mbedtls_pk_free(&pinned);
    mbedtls_pk_free(&signer);
    return ok;
}

nng_tls_config *tls_for_client(const struct token *token, struct error *err)
{
    struct pem anchor;
    if (!write_anchor(token, &anchor)) {
        error_set(err, ERROR_INPUT, "the token's server key is damaged");
        return NULL;
    }
    nng_tls_config *config = NULL;
    int status = nng_tls_config_alloc(&config, NNG_TLS_MODE_CLIENT);
    status = status ? status : nng_tls_config_ca_chain(config, anchor.text, NULL);
    status = status ? status : nng_tls_config_server_name(config, SERVER_NAME);
    status = status ? status : nng_tls_config_auth_mode(config, NNG_TLS_AUTH_MODE_REQUIRED);
    return finish_config(config, status, err);
}
