#include "toolchain/cpu/knob_free.h"

#include <ctype.h>

#include "space/spec/tokens.h"

enum {
    HAS_START = 1,
    HAS_END = 2,
};

// What some texts hold of the knobs' names.
struct uses {
    const struct strings *names;
    unsigned char *pieces; // For each name.
    bool has_name;
    bool pastes;
};

static void note_token(struct uses *uses, const struct c_token *token)
{
    for (size_t i = 0; i < uses->names->count; i++) {
        const char *name = uses->names->items[i];
        size_t length = strlen(name);
        if (token->length <= length) {
            bool starts = memcmp(name, token->start, token->length) == 0;
            bool ends = memcmp(name + length - token->length, token->start, token->length) == 0;
            uses->has_name |= starts && token->length == length;
            uses->pieces[i] |= starts * HAS_START | ends * HAS_END;
        }
    }
}

// The project's own code might paste a knob's name together. The system's headers would not.
static void note_text(struct uses *uses, const char *text, bool is_system)
{
    TOKEN_EACH(token, text) {
        uses->pastes |= !is_system && text_starts_with(token.start, "##");
        if (token.kind == TOKEN_NAME || token.kind == TOKEN_NUMBER) {
            note_token(uses, &token);
        }
    }
}

// A shape's macro is a number, and may be the end of a name.
static struct uses uses_begin(const struct host *host)
{
    struct uses uses = {&host->knob_macros, .pieces = xcalloc(host->knob_macros.count + 1, 1)};
    char *flags = strings_join(&host->defaults.flags, " ");
    note_text(&uses, flags, false);
    free(flags);
    for (size_t i = 0; i < uses.names->count; i++) {
        const char *name = uses.names->items[i];
        uses.pieces[i] |= isdigit((unsigned char)name[strlen(name) - 1]) ? HAS_END : 0;
    }
    return uses;
}

// True if no knob's name stands in the texts, or can be pasted from what does.
static bool uses_end(struct uses *uses)
{
    bool can_paste = uses->pastes && memchr(uses->pieces, HAS_START | HAS_END, uses->names->count);
    free(uses->pieces);
    return !uses->has_name && !can_paste;
}

bool knob_free_text(const struct host *host, const char *text)
{
    struct uses uses = uses_begin(host);
    note_text(&uses, text, false);
    return uses_end(&uses);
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
    struct uses uses = uses_begin(host);
    for (char *path; uses.names->count && !uses.has_name && (path = next_file(&rest));) {
        char *text = host_read(host, path);
        uses.has_name = !text;
        note_text(&uses, text ? text : "", text_starts_with(path, "/usr/"));
        free(text);
        free(path);
    }
    return uses_end(&uses);
}
