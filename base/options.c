#include "base/options.h"

#include <errno.h>
#include <math.h>

static size_t option_count(const struct usage *usage)
{
    size_t count = 0;
    while (usage->options && usage->options[count].name) {
        count++;
    }
    return count;
}

static const struct option *find_option(const struct usage *usage, const char *name)
{
    for (const struct option *option = usage->options; option && option->name; option++) {
        if (strcmp(option->name, name) == 0) {
            return option;
        }
    }
    return NULL;
}

static bool check_value(const struct option *option, const char *value, struct error *err)
{
    char *end = NULL;
    const char *wanted = NULL;
    errno = 0;
    if (option->kind == OPTION_NUMBER) {
        double number = strtod(value, &end);
        wanted = *end || !(number > 0) || number > 1e12 ? "a number above zero" : NULL;
    } else if (option->kind == OPTION_COUNT) {
        wanted = strtoll(value, &end, 10) < 1 || *end || errno ? "a whole number above zero" : NULL;
    } else if (option->kind == OPTION_INTEGER) {
        strtoll(value, &end, 10);
        wanted = end == value || *end || errno ? "a whole number" : NULL;
    } else if (option->kind != OPTION_FLAG && !*value) {
        wanted = option->value;
    }
    return !wanted || error_input(err, "--%s takes %s, not '%s'", option->name, wanted, value);
}

static bool unknown_option(const struct usage *usage, const char *word, const char *name,
                           struct error *err)
{
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < option_count(usage); i++) {
        suggestion_offer(&suggestion, usage->options[i].name);
    }
    if (suggestion.best) {
        return error_input(err, "unknown option '%s'; did you mean '--%s'?", word, suggestion.best);
    }
    return error_input(err, "unknown option '%s'; --help lists them", word);
}

// Reads the option at `*cursor`, and moves past a value that follows it.
static bool parse_option(struct arguments *args, char *const **cursor, struct error *err)
{
    const char *word = **cursor;
    const char *start = word + strspn(word, "-");
    const char *equals = strchr(start, '=');
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    const struct option *option = start == word + 2 ? find_option(args->usage, name) : NULL;
    if (!option) {
        return unknown_option(args->usage, word, name, err);
    }
    if (option->kind == OPTION_FLAG && equals) {
        return error_input(err, "--%s takes no value", name);
    }
    const char *value = option->kind == OPTION_FLAG ? "" : equals ? equals + 1 : (*cursor)[1];
    if (!value || (!equals && text_starts_with(value, "--"))) {
        return error_input(err, "--%s needs %s", name, option->value);
    }
    *cursor += option->kind != OPTION_FLAG && !equals;
    strings_add(&args->values[option - args->usage->options], value);
    return check_value(option, value, err);
}

// Call arguments_clear() whatever the result.
static bool arguments_parse(struct arguments *args, const struct usage *usage, char *const *argv,
                            struct error *err)
{
    *args = (struct arguments){usage, .values = xcalloc(option_count(usage), sizeof *args->values)};
    bool only_operands = false;
    for (char *const *cursor = argv; *cursor; cursor++) {
        const char *word = *cursor;
        if (only_operands || word[0] != '-' || !word[1]) {
            strings_add(&args->operands, word);
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            args->help = true;
            return true;
        } else if (strcmp(word, "--version") == 0) {
            args->version = true;
            return true;
        } else if (!parse_option(args, &cursor, err)) {
            return false;
        }
    }
    if (args->operands.count < usage->min_operands) {
        return error_input(err, "expected %s, as in: %s", usage->operands, usage->example);
    }
    if (args->operands.count > usage->max_operands) {
        return error_input(err, "unexpected argument '%s'; see --help",
                           args->operands.items[usage->max_operands]);
    }
    return true;
}

static void arguments_clear(struct arguments *args)
{
    for (size_t i = 0; args->values && i < option_count(args->usage); i++) {
        strings_clear(&args->values[i]);
    }
    free(args->values);
    strings_clear(&args->operands);
    *args = (struct arguments){0};
}

const struct strings *arguments_list(const struct arguments *args, const char *name)
{
    static const struct strings none;
    const struct option *option = find_option(args->usage, name);
    return option ? &args->values[option - args->usage->options] : &none;
}

bool arguments_has(const struct arguments *args, const char *name)
{
    return arguments_list(args, name)->count > 0;
}

const char *arguments_text(const struct arguments *args, const char *name, const char *fallback)
{
    const struct strings *values = arguments_list(args, name);
    return values->count ? values->items[values->count - 1] : fallback;
}

int64_t arguments_integer(const struct arguments *args, const char *name, int64_t fallback)
{
    const char *text = arguments_text(args, name, NULL);
    return text ? strtoll(text, NULL, 10) : fallback;
}

double arguments_number(const struct arguments *args, const char *name, double fallback)
{
    const char *text = arguments_text(args, name, NULL);
    return text ? strtod(text, NULL) : fallback;
}

bool arguments_exclude(const struct arguments *args, const char *one, const char *other,
                       struct error *err)
{
    return !arguments_has(args, one) || !arguments_has(args, other) ||
           error_input(err, "--%s and --%s cannot be used together", one, other);
}

const struct option *usage_option(const struct usage *usage, size_t index)
{
    static const struct option common[] = {
        {"help", OPTION_FLAG, NULL, "show how to use it"},
        {"version", OPTION_FLAG, NULL, "show the version"},
    };
    size_t count = option_count(usage);
    if (index < count) {
        return &usage->options[index];
    }
    return index - count < COUNT_OF(common) ? &common[index - count] : NULL;
}

static void usage_print(FILE *out, const char *program, const struct usage *usage)
{
    fprintf(out, "usage: %s %s%s[OPTION]...\n\n%s\n", program,
            usage->operands ? usage->operands : "", usage->operands ? " " : "", usage->summary);
    if (usage->details) {
        fprintf(out, "\n%s\n", usage->details);
    }
    fputs("\nOptions:\n", out);
    for (size_t i = 0; usage_option(usage, i); i++) {
        const struct option *option = usage_option(usage, i);
        char *left = xformat("--%s %s", option->name, option->value ? option->value : "");
        fprintf(out, "  %-22s %s\n", left, option->help);
        free(left);
    }
    fprintf(out, "\nExample:\n  %s\n", usage->example);
}

int program_run(const char *program, const struct usage *usage, char *const *argv,
                bool (*run)(const struct arguments *args, struct error *err))
{
    struct error err = {.kind = ERROR_FAILED};
    struct arguments args;
    bool ok = arguments_parse(&args, usage, argv, &err);
    if (ok && args.help) {
        usage_print(stdout, program, usage);
    } else if (ok && args.version) {
        printf("%s %s\n", program, TUNE_VERSION);
    } else if (ok) {
        ok = run(&args, &err);
    }
    arguments_clear(&args);
    if ((fflush(stdout) != 0 || ferror(stdout)) && ok) {
        ok = error_errno(&err, "write the output");
    }
    if (!ok && err.message[0]) {
        struct text message = {0};
        text_add_printable(&message, err.message);
        fprintf(stderr, "%s: %s\n", program, message.data);
        text_clear(&message);
    }
    return ok ? 0 : (int)err.kind;
}
