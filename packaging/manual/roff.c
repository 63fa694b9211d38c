#include "packaging/manual/roff.h"

#include <ctype.h>

static const char closing[] = {
#include "packaging/manual/templates/closing.roff.inc"
};

// Null for a character that roff prints as it is.
static const char *escape(char character)
{
    static const char special[] = "\\-'\"~^";
    static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(dq", "\\(ti", "\\(ha"};
    const char *found = strchr(special, character);
    return found ? escapes[found - special] : NULL;
}

// What stands in backquotes becomes bold.
static void add_escaped(struct text *out, const char *words)
{
    bool bold = false;
    for (const char *at = words; *at; at++) {
        if (*at == '.' && out->data[out->length - 1] == '\n') {
            text_add(out, "\\&");
        }
        if (*at == '`') {
            bold = !bold;
            text_add(out, bold ? "\\fB" : "\\fR");
        } else if (escape(*at)) {
            text_add(out, escape(*at));
        } else {
            text_add_bytes(out, at, 1);
        }
    }
}

static void add_between(struct text *out, const char *before, const char *words, const char *after)
{
    text_add(out, before);
    add_escaped(out, words);
    text_add(out, after);
}

// `call` is what the user types: "tune run".
static void add_opening(struct text *out, const char *call, const struct usage *usage)
{
    char *name = xstrdup(call);
    char *title = xstrdup(call);
    for (size_t i = 0; call[i]; i++) {
        name[i] = call[i] == ' ' ? '-' : call[i];
        title[i] = (char)toupper((unsigned char)name[i]);
    }
    char *purpose = xformat("%c%.*s", tolower((unsigned char)usage->summary[0]),
                            (int)strlen(usage->summary) - 2, usage->summary + 1);
    add_between(out, ".TH ", title, " 1 \"\" \"tune " TUNE_VERSION "\" \"tune manual\"\n");
    text_format(out, ".nh\n.ad l\n.SH NAME\n%s", name);
    add_between(out, " \\- ", purpose, "\n");
    add_between(out, ".SH SYNOPSIS\n.B ", call, "\n");
    if (usage->operands && *usage->operands) {
        add_between(out, "", usage->operands, " ");
    }
    add_between(out, "[OPTION]...\n.SH DESCRIPTION\n", usage->summary, "\n");
    if (usage->details) {
        add_between(out, ".PP\n", usage->details, "\n");
    }
    free(purpose);
    free(title);
    free(name);
}

static void add_commands(struct text *out, const struct program *program)
{
    text_add(out, ".SH COMMANDS\n");
    for (int group = 0; program->headings[group]; group++) {
        add_between(out, ".SS ", program->headings[group], "\n");
        for (const struct command *const *row = program->commands; *row; row++) {
            if ((*row)->group == group) {
                add_between(out, ".TP\n.BR ", program->name, "\\-");
                add_between(out, "", (*row)->name, " (1)\n");
                add_between(out, "", (*row)->usage.summary, "\n");
            }
        }
    }
}

static void add_option(struct text *out, const struct option *option)
{
    add_between(out, ".TP\n\\fB\\-\\-", option->name, "\\fR");
    if (option->value) {
        add_between(out, " \\fI", option->value, "\\fR");
    }
    add_between(out, "\n", option->help,
                option->kind == OPTION_LIST ? "; may be repeated\n" : "\n");
}

static void add_options_and_example(struct text *out, const struct usage *usage)
{
    text_add(out, ".SH OPTIONS\n");
    for (size_t i = 0; usage_option(usage, i); i++) {
        add_option(out, usage_option(usage, i));
    }
    add_between(out, ".SH EXAMPLE\n.EX\n", usage->example, "\n.EE\n");
}

char *roff_program(const struct program *program)
{
    struct text page = {0};
    add_opening(&page, program->name, &program->usage);
    if (program->commands) {
        add_commands(&page, program);
    }
    add_options_and_example(&page, &program->usage);
    text_add(&page, closing);
    return text_take(&page);
}

char *roff_command(const struct program *program, const struct command *command)
{
    struct text page = {0};
    char *call = xformat("%s %s", program->name, command->name);
    add_opening(&page, call, &command->usage);
    add_options_and_example(&page, &command->usage);
    add_between(&page, ".SH SEE ALSO\n.BR ", program->name, " (1)\n");
    free(call);
    return text_take(&page);
}
