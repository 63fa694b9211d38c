#include "toolchain/cpu/knob_free.h"

#include <ctype.h>

#include "space/spec/tokens.h"

static bool is_knob(const struct host *host, const struct c_token *token)
{
    for (size_t i = 0; token->kind == TOKEN_NAME && i < host->knob_macros.count; i++) {
        if (token_is(token, host->knob_macros.items[i])) {
            return true;
        }
    }
    return false;
}

// The project's own code might paste a knob's name together. The system's headers would not.
static bool may_use_knobs(const struct host *host, const char *text, bool is_system)
{
    TOKEN_EACH(token, text) {
        if (is_knob(host, &token) || (!is_system && text_starts_with(token.start, "##"))) {
            return true;
        }
    }
    return false;
}

bool knob_free_text(const struct host *host, const char *text)
{
    char *flags = strings_join(&host->defaults.flags, " ");
    bool is_free = !may_use_knobs(host, text, false) && !may_use_knobs(host, flags, false);
    free(flags);
    return is_free;
}

// Reads the next name in a rule of Make, or returns null.
static char *next_file(const char **rule)
{
    const char *at = *rule;
    while (isspace((unsigned char)*at) || text_starts_with(at, "\\\n")) {
        at++;
    }
    struct text name = {0};
    for (; *at && !isspace((unsigned char)*at); at++) {
        at += (*at == '\\' && at[1] && strchr(" #", at[1])) || text_starts_with(at, "$$");
        text_add_bytes(&name, at, 1);
    }
    *rule = at;
    return name.data;
}

bool knob_free_headers(const struct host *host, const char *rule)
{
    const char *rest = strstr(rule, ": ");
    if (!rest++) {
        return false;
    }
    bool is_free = true;
    for (char *path; is_free && (path = next_file(&rest));) {
        char *text = host_read(host, path);
        is_free = text && !may_use_knobs(host, text, text_starts_with(path, "/usr/"));
        free(text);
        free(path);
    }
    return is_free;
}
