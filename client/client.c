#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "client/private_farm.h"

enum {
    CALL_TIMEOUT_MS = 15000,
    LONG_CALL_TIMEOUT_MS = 600000, // The server reads a job's files, or copies its store.
};

struct client *client_new(const struct client_options *options, struct error *err)
{
    struct token token = {0};
    if (options->token && !token_read(options->token, &token, err)) {
        return NULL;
    }
    struct client *client = xcalloc(1, sizeof *client);
    client->options = *options;
    client->programs = options->programs ? xstrdup(options->programs) : process_own_folder();
    client->store = xstrdup(options->store);
    client->link = link_new(&token);
    return client;
}

void client_free(struct client *client)
{
    if (client) {
        link_free(client->link);
        private_farm_free(client->farm);
        free(client->store);
        free(client->programs);
        free(client);
    }
}

void client_interrupt(struct client *client)
{
    link_interrupt(client->link);
}

void client_notify(const struct client *client, struct client_event event)
{
    if (client->options.notify) {
        client->options.notify(client->options.context, &event);
    }
}

void client_note(const struct client *client, const char *format, ...)
{
    char text[4096];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    client_notify(client, (struct client_event){CLIENT_NOTE, .text = text});
}

bool client_call(struct client *client, const struct request *request, struct reply *reply,
                 struct error *err)
{
    bool is_long = request->kind == REQUEST_SUBMIT || request->kind == REQUEST_EXTRACT;
    uint64_t timeout_ms = is_long ? LONG_CALL_TIMEOUT_MS : CALL_TIMEOUT_MS;
    return link_insist(client->link, request, reply, timeout_ms, err) == LINK_OK;
}

bool client_tell(struct client *client, const struct request *request, struct error *err)
{
    struct reply reply;
    bool ok = client_call(client, request, &reply, err);
    reply_clear(&reply);
    return ok;
}

// The secret is made here, and the server learns only its digest. The file comes first, so that
// the server never accepts a token that could not be saved.
bool client_add_token(struct client *client, const char *name, const char *role, const char *path,
                      struct error *err)
{
    struct token token = *link_token(client->link);
    token_new_secret(&token);
    if (!token_write(path, &token, err)) {
        return false;
    }
    const struct request request = {.kind = REQUEST_TOKEN_ADD,
                                    .names = {(char **)&name, 1},
                                    .role = (char *)role,
                                    .file = token_secret_digest(token.secret)};
    bool ok = client_tell(client, &request, err);
    if (!ok) {
        unlink(path);
    }
    return ok;
}

// In the worker's listing, a device's kind is the line before that of its back end.
void client_list_gpus(const struct client *client, const char *backend,
                      const struct strings *patterns, struct strings *out)
{
    char *worker = path_join(client->programs, "tune-worker");
    const struct process_options options = {.argv = (char *[]){worker, "--devices", NULL}};
    struct process_result result;
    char *rest = process_run(&options, &result, &(struct error){0}) ? result.output.data : NULL;
    char *mark = xformat("  back end: %s", backend);
    for (const char *before = "", *line; (line = strsep(&rest, "\n")); before = line) {
        if (strcmp(line, mark) == 0 && device_kind_is_wanted(before, patterns)) {
            strings_add(out, before);
        }
    }
    free(mark);
    free(worker);
    process_result_clear(&result);
}

bool client_has_gpu(const struct client *client, const char *backend, const char *kind)
{
    struct strings kinds = {0};
    client_list_gpus(client, backend, &(struct strings){0}, &kinds);
    bool present = strings_contain(&kinds, kind);
    strings_clear(&kinds);
    return present;
}
