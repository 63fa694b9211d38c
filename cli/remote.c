#include "cli/remote.h"

#include <errno.h>

enum {
    CALL_TIMEOUT_MS = 15000,
    LONG_CALL_TIMEOUT_MS = 600000, // The server reads a job's files, or copies its store.
};

struct link *remote_open(const struct arguments *args, struct error *err)
{
    struct token token;
    if (!arguments_has(args, "join")) {
        error_set(err, ERROR_INPUT,
                  "--join FILE is needed: a token, such as admin.token in the server's folder");
        return NULL;
    }
    return token_read(arguments_text(args, "join", NULL), &token, err) ? link_new(&token) : NULL;
}

bool remote_call(struct link *link, const struct request *request, struct reply *reply,
                 struct error *err)
{
    bool is_long = request->kind == REQUEST_SUBMIT || request->kind == REQUEST_EXTRACT;
    uint64_t timeout_ms = is_long ? LONG_CALL_TIMEOUT_MS : CALL_TIMEOUT_MS;
    return link_insist(link, request, reply, timeout_ms, err) == LINK_OK;
}

bool remote_ask(const struct arguments *args, const struct request *request, struct reply *reply,
                struct error *err)
{
    *reply = (struct reply){0};
    struct link *link = remote_open(args, err);
    bool ok = link && remote_call(link, request, reply, err);
    link_free(link);
    return ok;
}

bool remote_job_id(const char *word, int64_t *out, struct error *err)
{
    char *end = NULL;
    errno = 0;
    *out = strtoll(word, &end, 10);
    return (*out > 0 && !*end && !errno) ||
           error_input(err, "'%s' is not a job's number; `tune jobs` lists them", word);
}
