#include "daemon/services/access.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/file.h"
#include "schema/store/farm.h"

enum {
    LONGEST_NAME = 64
};

static const char *const role_names[ROLE_COUNT] = {"worker", "client", "admin"};

static bool parse_role(const char *name, enum role *out)
{
    for (enum role role = 0; name && role < ROLE_COUNT; role++) {
        if (strcmp(name, role_names[role]) == 0) {
            *out = role;
            return true;
        }
    }
    return false;
}

static struct grant *find_grant(const struct access *access, const char *name)
{
    for (size_t i = 0; i < access->grant_count; i++) {
        if (strcmp(access->grants[i].name, name) == 0) {
            return &access->grants[i];
        }
    }
    return NULL;
}

static struct grant *set_grant(struct access *access, const char *name, enum role role,
                               const struct digest *secret)
{
    struct grant *grant = find_grant(access, name);
    grant = grant ? grant : ARRAY_PUSH(access->grants, access->grant_count);
    *grant = (struct grant){grant->name ? grant->name : xstrdup(name), role, *secret, clock_date()};
    return grant;
}

// Digests are compared, so the time that it takes tells nothing about a secret.
const struct grant *access_check(const struct access *access, const char *secret)
{
    const struct digest digest = token_secret_digest(secret ? secret : "");
    for (size_t i = 0; secret && i < access->grant_count; i++) {
        if (digest_equal(&access->grants[i].secret, &digest)) {
            return &access->grants[i];
        }
    }
    return NULL;
}

static char *token_path(const struct access *access, enum role role)
{
    return xformat("%s%s%s.token", access->services->options->state,
                   text_ends_with(access->services->options->state, "/") ? "" : "/",
                   role_names[role]);
}

static bool read_own_token(const struct access *access, enum role role, struct token *token)
{
    struct error ignored;
    char *path = token_path(access, role);
    bool found = token_read(path, token, &ignored);
    free(path);
    return found;
}

char *access_address(const struct access *access)
{
    struct token token;
    if (access->services->options->listen) {
        return xstrdup(access->services->options->listen);
    }
    if ((read_own_token(access, ROLE_WORKER, &token) ||
         read_own_token(access, ROLE_ADMIN, &token)) &&
        !address_is_local(token.address)) {
        return xformat("127.0.0.1%s", token.address + address_host_length(token.address));
    }
    return xstrdup("127.0.0.1:0");
}

static bool load_grant(void *context, const struct token_record *record)
{
    enum role role;
    struct digest secret;
    if (parse_role(record->role, &role) && digest_parse(record->secret_hash, &secret)) {
        set_grant(context, record->name, role, &secret)->created_at = record->created_at;
    }
    return true;
}

static bool store_grant(struct store *store, const struct grant *grant, struct error *err)
{
    const struct digest_hex hash = digest_hex(&grant->secret);
    const struct token_record record = {grant->name, role_names[grant->role], hash.text,
                                        grant->created_at};
    return store_token_put(store, &record, err);
}

// A file of that name may be the operator's, or a token for another server.
static bool may_write_token(const struct access *access, enum role role, struct error *err)
{
    struct stat status;
    struct token found;
    struct token own;
    listener_describe(access->services->listener, &own);
    char *path = token_path(access, role);
    bool ok = stat(path, &status) != 0 || status.st_size == 0 ||
              (read_own_token(access, role, &found) &&
               (strcmp(found.key, own.key) == 0 || access_check(access, found.secret))) ||
              error_input(
                  err, "'%s' is not this server's token: move it, or choose another --state", path);
    free(path);
    return ok;
}

// Keeps the secret that the file holds, unless that has been revoked. `store` may be null.
static bool issue_own_token(struct access *access, struct store *store, enum role role,
                            struct token *token, struct error *err)
{
    if (read_own_token(access, role, token) && access_check(access, token->secret)) {
        return true;
    }
    token_new_secret(token);
    const struct digest secret = token_secret_digest(token->secret);
    const struct grant *grant = set_grant(access, role_names[role], role, &secret);
    return !store || store_grant(store, grant, err);
}

static bool write_own_token(const struct access *access, enum role role, struct token *token,
                            struct error *err)
{
    listener_describe(access->services->listener, token);
    char *path = token_path(access, role);
    bool ok = token_write(path, token, err) &&
              (access->services->options->private_db || file_sync(path, err));
    free(path);
    return ok;
}

// The files appear together, after the commits, since scripts wait for one and use both.
bool access_start(struct access *access, struct store *store, struct error *err)
{
    struct token worker = {0};
    struct token admin = {0};
    store = access->services->options->private_db ? NULL : store;
    return (!store || store_each_token(store, load_grant, access, err)) &&
           may_write_token(access, ROLE_WORKER, err) && may_write_token(access, ROLE_ADMIN, err) &&
           issue_own_token(access, store, ROLE_WORKER, &worker, err) &&
           issue_own_token(access, store, ROLE_ADMIN, &admin, err) &&
           write_own_token(access, ROLE_WORKER, &worker, err) &&
           write_own_token(access, ROLE_ADMIN, &admin, err);
}

static void print_command(const struct access *access, const char *start, enum role role)
{
    struct text line = {0};
    char *path = token_path(access, role);
    text_add_shell_word(&line, path);
    printf("%s --join %s\n", start, line.data);
    text_clear(&line);
    free(path);
}

void access_announce(const struct access *access)
{
    struct token token = {0};
    listener_describe(access->services->listener, &token);
    log_info(access->services->log, "listening on %s", token.address);
    print_command(access, "On each device, with a copy of the token file:\n  tune-worker",
                  ROLE_WORKER);
    print_command(access, "To tune:\n  tune run SPEC", ROLE_ADMIN);
    fflush(stdout);
}

void access_clear(struct access *access)
{
    for (size_t i = 0; i < access->grant_count; i++) {
        free(access->grants[i].name);
    }
    free(access->grants);
}

// It has effect at once, and is answered once it is stored.
struct change {
    struct call *call;
    struct grant grant;
};

static bool write_change(struct store *store, void *context, struct error *err)
{
    const struct change *change = context;
    return digest_is_set(&change->grant.secret)
               ? store_grant(store, &change->grant, err)
               : store_token_remove(store, change->grant.name, err);
}

static void finish_change(void *context, const struct error *err)
{
    struct change *change = context;
    call_answer(change->call, err);
    free(change);
}

static void save_change(struct access *access, struct call *call, struct grant grant)
{
    grant.name = call_request(call)->names.items[0];
    struct change *change = xmemdup(&(struct change){call, grant}, sizeof *change);
    storage_write(access->services->storage,
                  (struct storage_work){write_change, finish_change, change});
    storage_flush(access->services->storage);
}

static bool check_name(const struct request *request, struct error *err)
{
    const char *name = request->names.count == 1 ? request->names.items[0] : "";
    bool plain = *name && strlen(name) <= LONGEST_NAME && !text_has_control(name);
    return plain || error_input(err, "a token's name takes 1 to %d bytes of text", LONGEST_NAME);
}

static bool check_addition(const struct access *access, const struct request *request,
                           enum role *role, struct error *err)
{
    if (!check_name(request, err)) {
        return false;
    }
    if (!parse_role(request->role, role) || !digest_is_set(&request->file)) {
        return error_input(err, "a token's role is worker, client or admin");
    }
    const struct grant *taken = find_grant(access, request->names.items[0]);
    return !taken || digest_equal(&taken->secret, &request->file) ||
           error_input(err, "there is a token named '%s' already; revoke it first", taken->name);
}

void access_serve_add(struct access *access, const char *by, struct call *call)
{
    const struct request *request = call_request(call);
    struct error err;
    enum role role = ROLE_WORKER;
    if (!check_addition(access, request, &role, &err)) {
        call_answer(call, &err);
        return;
    }
    log_info(access->services->log, "%s added token '%s'", by, request->names.items[0]);
    save_change(access, call, *set_grant(access, request->names.items[0], role, &request->file));
}

bool access_serve_revoke(struct access *access, const char *by, struct call *call)
{
    const struct request *request = call_request(call);
    struct error err;
    struct grant *revoked = NULL;
    if (check_name(request, &err) && !(revoked = find_grant(access, request->names.items[0]))) {
        error_set(&err, ERROR_INPUT, "there is no token named '%s'", request->names.items[0]);
    }
    if (!revoked) {
        call_answer(call, &err);
        return false;
    }
    log_info(access->services->log, "%s revoked token '%s'", by, revoked->name);
    free(revoked->name);
    ARRAY_REMOVE(access->grants, access->grant_count, revoked - access->grants);
    save_change(access, call, (struct grant){0});
    return true;
}

void access_serve_list(const struct access *access, struct call *call)
{
    struct reply reply = {.tokens = xcalloc(access->grant_count, sizeof *reply.tokens)};
    for (; reply.token_count < access->grant_count; reply.token_count++) {
        const struct grant *listed = &access->grants[reply.token_count];
        reply.tokens[reply.token_count] = (struct token_status){
            listed->name, (char *)role_names[listed->role], listed->created_at};
    }
    call_reply(call, &reply);
    free(reply.tokens);
}
