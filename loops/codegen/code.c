#include "loops/codegen/code.h"

enum {
    INDENT = 4
};

static void add_line(struct code *code, const char *line, const char *ending)
{
    text_format(&code->text, "%*s%s%s\n", (int)code->nesting * INDENT, "", line, ending);
    code->declared = code->names.count;
}

static void open_with(struct code *code, const char *line, const char *brace)
{
    code->outer_names[code->nesting % MAX_NESTING] = code->declared;
    add_line(code, line, brace);
    code->nesting++;
}

static void leave(struct code *code)
{
    code->nesting--;
    code->names.count = code->outer_names[code->nesting % MAX_NESTING];
    code->declared = code->names.count;
}

void code_line(struct code *code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *line = xvformat(format, args);
    va_end(args);
    add_line(code, line, "");
    free(line);
}

void code_open(struct code *code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *line = xvformat(format, args);
    va_end(args);
    open_with(code, line, " {");
    free(line);
}

void code_open_block(struct code *code)
{
    open_with(code, "", "{");
}

void code_else(struct code *code)
{
    leave(code);
    open_with(code, "} else", " {");
}

void code_close(struct code *code)
{
    leave(code);
    add_line(code, "}", "");
}

// With `numbered`, a name that is `name` followed by _0 or the like counts too.
static bool is_among(const struct strings *names, const char *name, bool numbered)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < names->count; i++) {
        const char *other = names->items[i];
        if (strncmp(other, name, length) == 0 &&
            (!other[length] || (numbered && other[length] == '_' && other[length + 1] &&
                                strchr("0123456789", other[length + 1])))) {
            return true;
        }
    }
    return false;
}

const char *code_name(struct code *code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *wanted = xvformat(format, args);
    va_end(args);
    char *name = xstrdup(wanted);
    for (int n = 2; is_among(code->reserved, name, true) || is_among(&code->names, name, false);
         n++) {
        name = xformat("%s%d", wanted, n);
    }
    free(wanted);
    strings_add_owned(&code->names, name);
    return name;
}

void code_rewind(struct code *code, const struct code *earlier)
{
    code->text.length = earlier->text.length;
    if (code->text.data) {
        code->text.data[code->text.length] = '\0';
    }
    code->names.count = earlier->names.count;
    code->declared = earlier->declared;
    code->nesting = earlier->nesting;
}

const char *code_bare(const char *text)
{
    size_t length = strlen(text);
    size_t depth = 0;
    for (size_t i = 0; i < length; i++) {
        depth += (text[i] == '(') - (text[i] == ')');
        if (depth == 0) {
            return i > 0 && i + 1 == length ? xstrndup(text + 1, length - 2) : text;
        }
    }
    return text;
}
