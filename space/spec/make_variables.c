#include "space/spec/make_variables.h"

#include "base/text.h"

enum {
    DEEPEST_REFERENCE = 32,
    MOST_REFERENCES = 10000, // In one expansion.
    LONGEST_EXPANSION = 1 << 20,
};

struct make_variable {
    char *value;
    enum make_origin origin;
};

static struct make_variable *find(const struct map *variables, const char *name)
{
    const union map_value *slot = map_find(variables, name, strlen(name));
    return slot ? slot->pointer : NULL;
}

const char *make_lookup(const struct map *variables, const char *name)
{
    const struct make_variable *variable = find(variables, name);
    return variable ? variable->value : NULL;
}

size_t make_span(const char *text, const char *stops)
{
    size_t at = 0;
    for (size_t depth = 0; text[at] && (depth || !strchr(stops, text[at])); at++) {
        depth += text[at] == '(' || text[at] == '{';
        depth -= depth && (text[at] == ')' || text[at] == '}');
    }
    return at;
}

struct expansion {
    const struct map *variables;
    size_t depth;
    size_t references;
};

static char *expand(struct expansion *expansion, const char *text, size_t length);

static void add_reference(struct expansion *expansion, const char *inside, size_t length,
                          struct text *out)
{
    if (expansion->depth == DEEPEST_REFERENCE || ++expansion->references > MOST_REFERENCES ||
        out->length > LONGEST_EXPANSION) {
        text_add(out, MAKE_UNKNOWN);
        return;
    }
    expansion->depth++;
    char *name = expand(expansion, inside, length);
    const char *value = text_starts_with(name, "strip ") ? name + strlen("strip ")
                        : strpbrk(name, " \t:" MAKE_UNKNOWN)
                            ? MAKE_UNKNOWN
                            : make_lookup(expansion->variables, name);
    char *expanded = expand(expansion, value ? value : "", value ? strlen(value) : 0);
    text_add(out, expanded);
    expansion->depth--;
    free(expanded);
    free(name);
}

static char *expand(struct expansion *expansion, const char *text, size_t length)
{
    char *copy = xstrndup(text, length);
    struct text out = {0};
    text_add(&out, "");
    for (const char *at = copy; *at; at++) {
        if (*at != '$' || !at[1] || *++at == '$') {
            text_add_bytes(&out, at, 1);
        } else if (*at == '(' || *at == '{') {
            size_t inside = make_span(at + 1, ")}");
            add_reference(expansion, at + 1, inside, &out);
            at += inside + (at[1 + inside] != '\0');
        } else {
            add_reference(expansion, at, 1, &out);
        }
    }
    while (out.length > 0 && strchr(" \t", out.data[out.length - 1])) {
        out.data[--out.length] = '\0';
    }
    xstrset(&copy, out.data + strspn(out.data, " \t"));
    text_clear(&out);
    return copy;
}

char *make_expand(const struct map *variables, const char *text, size_t length)
{
    return expand(&(struct expansion){.variables = variables}, text, length);
}

// `kind` is the first character of the operator.
static char *new_value(const struct map *variables, const struct make_variable *old, char kind,
                       const char *text)
{
    switch (kind) {
    case ':':
        return make_expand(variables, text, strlen(text));
    case '+':
        return xformat("%s %s", old ? old->value : "", text);
    case '!':
        return xstrdup(MAKE_UNKNOWN);
    default:
        return xstrdup(text);
    }
}

bool make_assign(struct map *variables, const char *line, enum make_origin origin, bool is_certain)
{
    const char *sign = line + make_span(line, ":=");
    const char *equals = sign + strspn(sign, ":");
    if (*equals != '=') {
        return false;
    }
    sign -= sign == equals && sign > line && strchr("?+!", sign[-1]);
    char *name = make_expand(variables, line, sign - line);
    struct make_variable *variable = find(variables, name);
    if (!variable || (*sign != '?' && origin >= variable->origin)) {
        const char *text = is_certain ? equals + 1 + strspn(equals + 1, " \t") : MAKE_UNKNOWN;
        char *value = new_value(variables, variable, *sign, text);
        variable = variable ? variable : xcalloc(1, sizeof *variable);
        free(variable->value);
        *variable = (struct make_variable){value, origin};
        map_put(variables, name, strlen(name), NULL)->pointer = variable;
    }
    free(name);
    return true;
}

static void variable_free(void *pointer)
{
    struct make_variable *variable = pointer;
    free(variable->value);
    free(variable);
}

void make_variables_clear(struct map *variables)
{
    map_clear(variables, variable_free);
}
