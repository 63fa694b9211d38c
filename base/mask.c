#include "base/mask.h"

#include <ctype.h>
#include <fnmatch.h>
#include <unistd.h>

enum {
    SHORTEST_SECRET = 4, // Under the name of a secret.
    SHORTEST_VALUE = 6,  // Under any other.
    SHORTEST_PLAIN = 9,  // For a plain word or number under any other.
    SHORTEST_RANDOM = 16,
};

static const char *const secret_names[] = {
    "*PASS",  "*PASSW*D", "*PASSPHRASE", "?*_PW",        "?*_PWD", "*SECRET",
    "*TOKEN", "*KEY",     "*AUTH",       "*CREDENTIAL*", "?*_PIN", NULL,
};

static const char *const public_names[] = {
    "LANG*", "LC_*",          "*TERM", "USER",   "LOGNAME", "HOSTNAME", "*PATH",    "*PWD",
    "CC",    "CXX",           "FC",    "*FLAGS", "*ARCH",   "*TYPE",    "*VERSION", "BOARD",
    "_",     "CROSS_COMPILE", NULL,
};

struct secret {
    char *name;
    char *value;
    size_t length;
    bool is_plain; // It counts only as a whole word.
};

struct secrets {
    struct secret *items;
    size_t count;
};

static bool is_among(const char *name, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, name, FNM_CASEFOLD) != 0) {
        patterns++;
    }
    return *patterns != NULL;
}

static bool is_plain(const char *value)
{
    static const char lower[] = "abcdefghijklmnopqrstuvwxyz";
    static const char upper[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const char *rest = value + (isupper((unsigned char)*value) != 0);
    return !rest[strspn(rest, lower)] || !value[strspn(value, upper)] ||
           !value[strspn(value, "0123456789.,-")];
}

static void add_secret(struct secrets *secrets, const char *name, const char *start, size_t length,
                       bool surely)
{
    char *value = xstrndup(start, length);
    bool plain = is_plain(value);
    size_t shortest = surely ? SHORTEST_SECRET : plain ? SHORTEST_PLAIN : SHORTEST_VALUE;
    if (length < shortest || (*value == '/' && access(value, F_OK) == 0)) {
        free(value);
        return;
    }
    *ARRAY_PUSH(secrets->items, secrets->count) =
        (struct secret){xstrdup(name), value, length, plain && length < SHORTEST_PLAIN};
}

// That of "scheme://user:password@host", or null.
static const char *find_password(const char *url, size_t *length)
{
    const char *user = strstr(url, "://");
    const char *end = user ? strrchr(user, '@') : NULL;
    const char *colon = end ? memchr(user + 1, ':', end - user - 1) : NULL;
    *length = colon ? end - colon - 1 : 0;
    return colon ? colon + 1 : NULL;
}

// A program may print one line of a value, or the password out of an address.
static void add_variable(struct secrets *secrets, const char *variable)
{
    size_t name_length = strcspn(variable, "=");
    char *name = xstrndup(variable, name_length);
    const char *value = variable + name_length + (variable[name_length] != '\0');
    bool surely = is_among(name, secret_names);
    size_t length = 0;
    const char *password = find_password(value, &length);
    if (password) {
        add_secret(secrets, name, password, length, true);
    }
    for (const char *line = surely || !is_among(name, public_names) ? value : ""; *line;
         line += length + (line[length] != '\0')) {
        length = strcspn(line, "\r\n");
        add_secret(secrets, name, line, length, surely);
    }
    free(name);
}

// Output is cut to fit a message, so that it may start or end within a secret.
static size_t match_part(const struct secret *secret, const char *at, bool starts_line)
{
    size_t rest = strnlen(at, secret->length);
    if (rest >= SHORTEST_PLAIN && strncmp(at, secret->value, rest) == 0) {
        return rest;
    }
    for (size_t length = rest; starts_line && length >= SHORTEST_PLAIN; length--) {
        if (memcmp(at, secret->value + secret->length - length, length) == 0) {
            return length;
        }
    }
    return 0;
}

// How much of the text from `at` is the secret.
static size_t match(const struct secret *secret, const char *message, const char *at)
{
    unsigned char before = at > message ? at[-1] : '\n';
    bool starts_line = before == '\n' || before == '.';
    if (!starts_line && *at != *secret->value) {
        return 0;
    }
    if (strncmp(at, secret->value, secret->length) != 0) {
        return match_part(secret, at, starts_line);
    }
    bool within_word = isalnum(before) || isalnum((unsigned char)at[secret->length]);
    return secret->is_plain && within_word ? 0 : secret->length;
}

static char *mask(const char *message, const struct secrets *secrets)
{
    struct text masked = {0};
    for (const char *at = message; *at;) {
        const struct secret *found = NULL;
        size_t longest = 0;
        for (size_t i = 0; i < secrets->count; i++) {
            size_t length = match(&secrets->items[i], message, at);
            found = length > longest ? &secrets->items[i] : found;
            longest = length > longest ? length : longest;
        }
        if (found) {
            text_format(&masked, "${%s}", found->name);
        } else {
            text_add_bytes(&masked, at, 1);
        }
        at += found ? longest : 1;
    }
    return text_take(&masked);
}

void mask_environment(char **message, const struct strings *more)
{
    if (!*message) {
        return;
    }
    struct secrets secrets = {0};
    for (size_t i = 0; more && i < more->count; i++) {
        add_variable(&secrets, more->items[i]);
    }
    for (char **variable = environ; variable && *variable; variable++) {
        add_variable(&secrets, *variable);
    }
    char *masked = mask(*message, &secrets);
    free(*message);
    *message = masked;
    for (size_t i = 0; i < secrets.count; i++) {
        free(secrets.items[i].name);
        free(secrets.items[i].value);
    }
    free(secrets.items);
}

// Unlike the name of a file or a target, it mixes letter cases, or is long and has digits.
static bool looks_random(const char *word)
{
    bool has_upper = false;
    bool has_lower = false;
    for (const char *at = word; *at; at++) {
        has_upper |= at > word && isupper((unsigned char)*at);
        has_lower |= islower((unsigned char)*at) != 0;
    }
    return *word != '-' && !strpbrk(word, "/. ") &&
           ((has_upper && has_lower) ||
            (strlen(word) >= SHORTEST_RANDOM && strpbrk(word, "0123456789")));
}

void mask_list_arguments(const struct strings *argv, struct strings *out)
{
    for (size_t i = 1; i < argv->count; i++) {
        const char *word = argv->items[i];
        const char *equals = strchr(word, '=');
        const char *option = equals ? word : *argv->items[i - 1] == '-' ? argv->items[i - 1] : "";
        option += strspn(option, "-");
        char *name = xstrndup(option, strcspn(option, "="));
        const char *value = equals ? equals + 1 : word;
        size_t length = 0;
        if (find_password(word, &length)) {
            strings_format(out, "ARGUMENT=%s", word);
        } else if (is_among(name, secret_names) && (equals || !strchr(option, '='))) {
            strings_format(out, "%s=%s", name, value);
        } else if (looks_random(value)) {
            strings_format(out, "ARGUMENT=%s", value);
        }
        free(name);
    }
}
