// The kernel tells only the program of a denial, so it is recognised in what the program prints.
#include <stdio.h>

#include "base/file.h"
#include "base/sandbox/sandbox_policy.h"

#define DENIAL_NOTICE "On a farm a job reaches only its own files and the system's."

// The last absolute path in the line, to be freed, or null. The first is often the program's own.
static char *path_in(const char *line)
{
    char *path = NULL;
    for (const char *at = line; (at = strchr(at, '/')); at++) {
        bool is_quoted = at > line && strchr("'\"", at[-1]);
        if (at == line || is_quoted || strchr(" =`", at[-1])) {
            size_t length = strcspn(at, is_quoted ? "'\"" : ":'\"");
            free(path);
            path = xstrndup(at, length);
            at += length - 1;
        }
    }
    return path;
}

static bool is_secret(const struct sandbox_policy *policy, const char *path)
{
    char *real = realpath(path, NULL);
    bool found = false;
    for (size_t i = 0; real && i < policy->secrets.count; i++) {
        found = found || path_is_within(real, policy->secrets.items[i]);
    }
    free(real);
    return found;
}

static void add_advice(const struct sandbox_policy *policy, const char *line, struct text *out)
{
    char *path = path_in(line);
    text_add(out, "\n" DENIAL_NOTICE " ");
    if (path && is_secret(policy, path)) {
        text_format(out, "That path is private to %s, even under a folder of --allow-read.",
                    policy->program);
    } else {
        text_format(out, "The operator can grant more: %s --allow-read ", policy->program);
        text_add_shell_word(out, path ? path : "PATH");
        text_add(out, ", or --allow-write to write there.");
    }
    free(path);
}

// The advice follows the denial's line, since a long message loses its end.
char *sandbox_explain(const struct sandbox_policy *policy, const char *message)
{
    const char *denial = policy->abi && message ? strcasestr(message, "Permission denied") : NULL;
    if (!denial) {
        return NULL;
    }
    const char *start = memrchr(message, '\n', denial - message);
    const char *end = strchrnul(denial, '\n');
    start = start ? start + 1 : message;
    char *line = xstrndup(start, end - start);
    struct text explained = {0};
    text_add_bytes(&explained, message, end - message);
    add_advice(policy, line, &explained);
    text_add(&explained, end);
    free(line);
    return text_take(&explained);
}

void sandbox_explain_error(const struct sandbox_policy *policy, struct error *err)
{
    char *explained = sandbox_explain(policy, err->message);
    if (explained) {
        snprintf(err->message, sizeof err->message, "%s", explained);
    }
    free(explained);
}

bool sandbox_denial_is_named(const char *message)
{
    return message && strstr(message, DENIAL_NOTICE);
}
