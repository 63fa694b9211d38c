#include <unistd.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/listing.h"

static bool add_token(const struct arguments *args, struct error *err)
{
    const char *path = arguments_text(args, "output", NULL);
    if (!path || !arguments_has(args, "role")) {
        return error_input(err, "`tune token add` needs --role and --output, as in: %s",
                           args->usage->example);
    }
    if (access(path, F_OK) == 0) {
        return error_input(err, "'%s' exists already: remove it, or choose another --output", path);
    }
    struct console console = {.mode = CONSOLE_QUIET};
    bool ok = console_join(&console, args, err) &&
              client_add_token(console.client, args->operands.items[1],
                               arguments_text(args, "role", NULL), path, err);
    if (ok) {
        fprintf(stderr, "Wrote '%s'. Keep it as you would a password.\n", path);
    }
    client_free(console.client);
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

static bool list_tokens(const struct arguments *args, struct error *err)
{
    static const char *const headings[] = {"NAME", "ROLE", "CREATED", NULL};
    struct listing listing = {headings, .as_json = arguments_has(args, "json")};
    struct reply reply;
    bool ok = console_ask(args, &(struct request){.kind = REQUEST_TOKEN_LIST}, &reply, err);
    for (size_t i = 0; ok && i < reply.token_count; i++) {
        list_token(&listing, &reply.tokens[i]);
    }
    if (ok) {
        listing_finish(&listing, "There are no tokens.");
    }
    reply_clear(&reply);
    return ok;
}

static bool revoke_token(const struct arguments *args, struct error *err)
{
    const struct request request = {.kind = REQUEST_TOKEN_REVOKE,
                                    .names = {args->operands.items + 1, 1}};
    struct reply reply;
    bool ok = console_ask(args, &request, &reply, err);
    if (ok) {
        fprintf(stderr, "Revoked '%s'.\n", request.names.items[0]);
    }
    reply_clear(&reply);
    return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
    const char *action = args->operands.items[0];
    bool has_name = args->operands.count == 2;
    if (has_name && strcmp(action, "add") == 0) {
        return add_token(args, err);
    }
    if (has_name && strcmp(action, "revoke") == 0) {
        return revoke_token(args, err);
    }
    if (!has_name && strcmp(action, "list") == 0) {
        return list_tokens(args, err);
    }
    return error_input(err, "expected `add NAME`, `list` or `revoke NAME`");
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
