#include <unistd.h>

#include "cli/command.h"
#include "cli/listing.h"
#include "cli/remote.h"

static struct strings name_operand(const struct arguments *args)
{
    return (struct strings){args->operands.items + 1, 1};
}

// The secret is made here, and the server learns only its digest. The file comes first, so that
// the server never accepts a token that could not be saved.
static bool add_token(const struct arguments *args, struct link *link, struct error *err)
{
    const char *path = arguments_text(args, "output", NULL);
    if (!path || !arguments_has(args, "role")) {
        return error_input(err, "`tune token add` needs --role and --output, as in: %s",
                           args->usage->example);
    }
    if (access(path, F_OK) == 0) {
        return error_input(err, "'%s' exists already: remove it, or choose another --output", path);
    }
    struct token token = *link_token(link);
    token_new_secret(&token);
    if (!token_write(path, &token, err)) {
        return false;
    }
    const struct request request = {.kind = REQUEST_TOKEN_ADD,
                                    .names = name_operand(args),
                                    .role = (char *)arguments_text(args, "role", NULL),
                                    .file = token_secret_digest(token.secret)};
    struct reply reply;
    bool ok = remote_call(link, &request, &reply, err);
    if (ok) {
        fprintf(stderr, "Wrote '%s'. Keep it as you would a password.\n", path);
    } else {
        unlink(path);
    }
    reply_clear(&reply);
    return ok;
}

static void list_token(struct listing *listing, const struct token_status *token)
{
    const struct short_text created = date_text(token->created_at);
    if (listing->as_json) {
        cJSON *object = cJSON_CreateObject();
        cJSON_AddStringToObject(object, "name", token->name);
        cJSON_AddStringToObject(object, "role", token->role);
        cJSON_AddStringToObject(object, "created", created.text);
        listing_json(object);
    } else {
        listing_cell(listing, "%s", token->name);
        listing_cell(listing, "%s", token->role);
        listing_cell(listing, "%s", created.text);
    }
}

static bool list_tokens(const struct arguments *args, struct link *link, struct error *err)
{
    static const char *const headings[] = {"NAME", "ROLE", "CREATED", NULL};
    struct listing listing = {headings, .as_json = arguments_has(args, "json")};
    struct reply reply;
    bool ok = remote_call(link, &(struct request){.kind = REQUEST_TOKEN_LIST}, &reply, err);
    for (size_t i = 0; ok && i < reply.token_count; i++) {
        list_token(&listing, &reply.tokens[i]);
    }
    if (ok) {
        listing_finish(&listing, "There are no tokens.");
    }
    reply_clear(&reply);
    return ok;
}

static bool revoke_token(const struct arguments *args, struct link *link, struct error *err)
{
    const struct request request = {.kind = REQUEST_TOKEN_REVOKE, .names = name_operand(args)};
    struct reply reply;
    bool ok = remote_call(link, &request, &reply, err);
    if (ok) {
        fprintf(stderr, "Revoked '%s'.\n", request.names.items[0]);
    }
    reply_clear(&reply);
    return ok;
}

struct action {
    const char *name;
    bool takes_name;
    bool (*run)(const struct arguments *args, struct link *link, struct error *err);
};

static const struct action actions[] = {
    {"add", true, add_token},
    {"list", false, list_tokens},
    {"revoke", true, revoke_token},
};

static const struct action *find_action(const struct arguments *args, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        if (strcmp(args->operands.items[0], actions[i].name) == 0 &&
            args->operands.count == 1U + actions[i].takes_name) {
            return &actions[i];
        }
    }
    error_set(err, ERROR_INPUT, "expected `add NAME`, `list` or `revoke NAME`");
    return NULL;
}

static bool run(const struct arguments *args, struct error *err)
{
    const struct action *action = find_action(args, err);
    struct link *link = action ? remote_open(args, err) : NULL;
    bool ok = link && action->run(args, link, err);
    link_free(link);
    return ok;
}

static const struct option options[] = {
    OPTION_JOIN,
    {"role", OPTION_TEXT, "ROLE", "of a new token: admin, client or worker"},
    {"output", OPTION_TEXT, "FILE", "where to write a new token"},
    OPTION_JSON,
    {0},
};

const struct command command_token = {
    .name = "token",
    .group = GROUP_FARM,
    .usage.operands = "add NAME | list | revoke NAME",
    .usage.min_operands = 1,
    .usage.max_operands = 2,
    .usage.summary = "Add, list or revoke the tokens that a server accepts.",
    .usage.details =
        "Each needs an admin's token, and takes effect at once. A worker's token can only\n"
        "measure. A client's can submit jobs, and so run code on the server and on every\n"
        "worker. An admin's can also manage tokens.",
    .usage.example = "tune token add ci --role client --output ci.token --join admin.token",
    .usage.options = options,
    .run = run,
};
