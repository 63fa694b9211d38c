// Each script is a template, with rows for the program itself and for each of its commands.
#include "packaging/manual/completion.h"

#include "packaging/manual/offer.h"

static const char bash_template[] = {
#include "packaging/manual/templates/completion.bash.inc"
};
static const char zsh_template[] = {
#include "packaging/manual/templates/completion.zsh.inc"
};
static const char fish_template[] = {
#include "packaging/manual/templates/completion.fish.inc"
};

struct shell_ops {
    const char *template;
    void (*add_command)(struct text *out, const struct command *command);

    // `command` is "" for the program itself.
    void (*add_rows)(struct text *out, const char *command, const struct usage *usage);
};

static char *script_for(const struct program *program, const struct shell_ops *shell)
{
    struct text commands = {0};
    struct text rows = {0};
    text_add(&commands, "COMMANDS=");
    text_add(&rows, "ROWS=");
    shell->add_rows(&rows, "", &program->usage);
    for (const struct command *const *row = program->commands; row && *row; row++) {
        shell->add_command(&commands, *row);
        shell->add_rows(&rows, (*row)->name, &(*row)->usage);
    }
    struct strings values = {0};
    strings_format(&values, "PROGRAM=%s", program->name);
    strings_add(&values, program->commands ? "HAS_COMMANDS=true" : "HAS_COMMANDS=false");
    strings_add_owned(&values, text_take(&commands));
    strings_add_owned(&values, text_take(&rows));
    char *script = text_fill(shell->template, &values);
    strings_clear(&values);
    return script;
}

static void add_bash_command(struct text *out, const struct command *command)
{
    text_format(out, " %s", command->name);
}

static void add_bash_offer(struct text *out, struct offer offer)
{
    static const char *const paths[] = {[OFFER_FILES] = "default", [OFFER_FOLDERS] = "dirnames"};
    if (offer.kind == OFFER_WORDS) {
        text_format(out, "words='%s' ;;\n", offer.words);
    } else {
        text_format(out, "compopt -o %s ;;\n", paths[offer.kind]);
    }
}

static void add_bash_rows(struct text *out, const char *command, const struct usage *usage)
{
    struct strings names = {0};
    for (size_t i = 0; usage_option(usage, i); i++) {
        const struct option *option = usage_option(usage, i);
        strings_format(&names, "--%s", option->name);
        if (option->value) {
            text_format(out, "    %s,--%s,*) ", command, option->name);
            add_bash_offer(out, offer_for_value(option));
        }
    }
    char *list = strings_join(&names, " ");
    text_format(out, "    %s,*,-*) words='%s' ;;\n    %s,*) ", command, list, command);
    add_bash_offer(out, offer_for_operands(usage));
    free(list);
    strings_clear(&names);
}

char *completion_bash(const struct program *program)
{
    return script_for(program, &(struct shell_ops){bash_template, add_bash_command, add_bash_rows});
}

static void add_zsh_escaped(struct text *specification, const char *words)
{
    for (const char *at = words; *at; at++) {
        text_format(specification, "%s%c", strchr("[]:\\", *at) ? "\\" : "", *at);
    }
}

static void add_zsh_offer(struct text *specification, const char *label, struct offer offer)
{
    static const char *const actions[] = {
        [OFFER_WORDS] = " ", [OFFER_FILES] = "_files", [OFFER_FOLDERS] = "_files -/"};
    text_add(specification, ":");
    add_zsh_escaped(specification, label);
    if (*offer.words) {
        text_format(specification, ":(%s)", offer.words);
    } else {
        text_format(specification, ":%s", actions[offer.kind]);
    }
}

// Clears `item`.
static void add_zsh_item(struct text *out, struct text *item)
{
    text_add(out, "\n        ");
    text_add_shell_word(out, item->data);
    text_clear(item);
}

static void add_zsh_command(struct text *out, const struct command *command)
{
    struct text item = {0};
    text_format(&item, "%s:%s", command->name, command->usage.summary);
    add_zsh_item(out, &item);
}

static void add_zsh_rows(struct text *out, const char *command, const struct usage *usage)
{
    struct text item = {0};
    text_format(out, "    '%s') specifications=(", command);
    for (size_t i = 0; usage_option(usage, i); i++) {
        const struct option *option = usage_option(usage, i);
        text_format(&item, "%s--%s%s[", option->kind == OPTION_LIST ? "*" : "", option->name,
                    option->value ? "=" : "");
        add_zsh_escaped(&item, option->help);
        text_add(&item, "]");
        if (option->value) {
            add_zsh_offer(&item, option->value, offer_for_value(option));
        }
        add_zsh_item(out, &item);
    }
    if (usage->max_operands > 0) {
        const struct offer offer = offer_for_operands(usage);
        text_add(&item, *offer.words ? "1" : "*");
        add_zsh_offer(&item, usage->operands, offer);
        add_zsh_item(out, &item);
    }
    text_add(out, ") ;;\n");
}

char *completion_zsh(const struct program *program)
{
    return script_for(program, &(struct shell_ops){zsh_template, add_zsh_command, add_zsh_rows});
}

static void add_fish_command(struct text *out, const struct command *command)
{
    text_format(out, "$offer '' -a %s -d ", command->name);
    text_add_shell_word(out, command->usage.summary);
    text_add(out, "\n");
}

static void add_fish_offer(struct text *out, struct offer offer)
{
    static const char *const paths[] = {
        [OFFER_FILES] = "-F", [OFFER_FOLDERS] = "-f -a '(__fish_complete_directories)'"};
    if (offer.kind == OFFER_WORDS) {
        text_format(out, " -f -a '%s'", offer.words);
    } else {
        text_format(out, " %s", paths[offer.kind]);
    }
}

static void add_fish_rows(struct text *out, const char *command, const struct usage *usage)
{
    for (size_t i = 0; usage_option(usage, i); i++) {
        const struct option *option = usage_option(usage, i);
        text_format(out, "$offer '%s' -l %s -d ", command, option->name);
        text_add_shell_word(out, option->help);
        if (option->value) {
            text_add(out, " -r");
            add_fish_offer(out, offer_for_value(option));
        }
        text_add(out, "\n");
    }
    text_format(out, "$offer '%s'", command);
    add_fish_offer(out, offer_for_operands(usage));
    text_add(out, "\n");
}

char *completion_fish(const struct program *program)
{
    return script_for(program, &(struct shell_ops){fish_template, add_fish_command, add_fish_rows});
}
