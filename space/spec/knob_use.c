#include "space/spec/knob_use.h"

#include <ctype.h>

#include "base/map.h"
#include "space/expr/expr.h"
#include "space/spec/args.h"
#include "space/spec/launch_macros.h"
#include "space/spec/launches.h"
#include "space/spec/tokens.h"

enum {
    NAME_MENTIONED = 1,
    NAME_DEFINED = 2,
    NAME_TESTED = 4, // By #ifndef, #ifdef or `defined`.
};

static void note_name(struct map *names, const struct c_token *token, unsigned facts)
{
    map_put(names, token->start, token->length, NULL)->number |= NAME_MENTIONED | facts;

    // ROWS_2, and the ROWS_ of ROWS_##level, mention the compound knob ROWS.
    size_t length = token->length;
    while (isdigit((unsigned char)token->start[length - 1])) {
        length--;
    }
    if (token->start[length - 1] == '_') {
        map_put(names, token->start, length - 1, NULL)->number |= NAME_MENTIONED;
    }
}

// Follows the conditions that are open, to tell whether one tests a macro that the spec defines.
struct conditions {
    const struct strings *given;
    int depth;
    int given_depth; // Of the outermost such, or 0.
    bool in_test;
};

static void follow_conditions(struct conditions *open, const struct c_token *token)
{
    open->in_test &= !token->starts_line;
    if (token->starts_line && token->in_directive) {
        const struct c_token name = token_next(token);
        open->in_test = text_starts_with(name.start, "if") || token_is(&name, "elif");
        open->depth += text_starts_with(name.start, "if") - token_is(&name, "endif");
        open->given_depth = open->depth < open->given_depth ? 0 : open->given_depth;
    }
    for (size_t i = 0; open->in_test && !open->given_depth && i < open->given->count; i++) {
        open->given_depth = token_is(token, open->given->items[i]) ? open->depth : 0;
    }
}

// `text` may be null. A #define that depends on one of the `given` macros is taken to be meant.
static void note_code(struct map *names, const char *text, const struct strings *given)
{
    struct conditions open = {.given = given};
    unsigned facts = 0;
    TOKEN_EACH(token, text ? text : "") {
        follow_conditions(&open, &token);
        if (token.kind != TOKEN_NAME) {
            continue;
        }
        note_name(names, &token, facts);
        bool tests =
            token_is(&token, "ifndef") || token_is(&token, "ifdef") || token_is(&token, "defined");
        facts = tests                                             ? NAME_TESTED
                : token_is(&token, "define") && !open.given_depth ? NAME_DEFINED
                                                                  : 0;
    }
}

static void note_names(struct map *names, const char *text)
{
    note_code(names, text, &(struct strings){0});
}

static unsigned facts_about(const struct map *names, const char *name)
{
    const union map_value *facts = map_find(names, name, strlen(name));
    return facts ? facts->number : 0;
}

static bool sizes_lack(void *knob, const struct launch_keys *keys)
{
    const struct json *sizes[] = {&keys->global, &keys->local};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        JSON_EACH(size, sizes[i]) {
            found = found || expr_mentions(cJSON_GetStringValue(size.item), knob);
        }
    }
    return !found;
}

// A knob may act through the launch, and not be compiled in at all.
static bool launch_uses(const struct spec *spec, const char *knob)
{
    struct json root = json_root(spec->document);
    bool found = expr_mentions(spec->threads, knob) ||
                 !launches_each(&root, false, sizes_lack, (void *)knob);
    for (size_t i = 0; i < spec->arg_count; i++) {
        found = found || expr_mentions(spec->args[i].amount, knob);
    }
    return found;
}

static void warn_of_macro(const struct spec *spec, const char *macro, const struct map *compiled,
                          struct strings *warnings)
{
    const struct spec_arg *arg = args_find(spec, macro);
    if ((facts_about(compiled, macro) & (NAME_DEFINED | NAME_TESTED)) == NAME_DEFINED) {
        strings_format(warnings,
                       "the source's own #define %s overrides the spec's value: "
                       "put it inside #ifndef %s",
                       macro, macro);
    } else if (arg && arg->role != ARG_SCALAR) {
        strings_format(warnings,
                       "the macro %s has the name of an arg: rename one, or set "
                       "\"macro_prefix\"",
                       macro);
    }
}

// `templates` may be null.
static void warn_for_command(const struct spec *spec, const char *templates,
                             struct strings *warnings)
{
    struct json root = json_root(spec->document);
    struct json knobs = json_member(&root, "knobs");
    for (struct json knob = json_first(&knobs); knob.key; knob = json_next(&knob)) {
        if (!command_mentions(spec, templates, knob.key) && !launch_uses(spec, knob.key)) {
            strings_format(warnings,
                           "knobs.%s: no argument, variable or template has "
                           "{%s} in it, so this knob changes nothing",
                           knob.key, knob.key);
        }
    }
}

void knob_use_warn(const struct spec *spec, const char *source, struct strings *warnings)
{
    if (spec->command || (spec->steps && !spec->sources.count)) {
        warn_for_command(spec, source, warnings);
        return;
    }
    struct json root = json_root(spec->document);
    struct json knobs = json_member(&root, "knobs");
    struct map compiled = {0};
    struct map in_flags = {0};
    struct strings given = {0};
    spec_flag_macros(spec, &given);
    for (struct json knob = json_first(&knobs); knob.key; knob = json_next(&knob)) {
        strings_format(&given, "%s%s", spec->macro_prefix, knob.key);
    }
    note_code(&compiled, source, &given);
    strings_clear(&given);
    note_names(&compiled, spec->instance);
    for (size_t i = 0; i < spec->launches.count; i++) {
        note_names(&compiled, spec->launches.items[i].entry);
    }
    note_names(&in_flags, spec->compiler_knob);
    for (size_t i = 0; i < spec->flags.count; i++) {
        note_names(&compiled, spec->flags.items[i]);
        note_names(&in_flags, spec->flags.items[i]);
    }
    for (struct json knob = json_first(&knobs); knob.key; knob = json_next(&knob)) {
        char *macro = xformat("%s%s", spec->macro_prefix, knob.key);
        if (!spec->generate.count && !facts_about(&compiled, macro) &&
            !facts_about(&in_flags, knob.key) && !command_mentions(spec, source, knob.key) &&
            !launch_uses(spec, knob.key)) {
            strings_format(warnings,
                           "knobs.%s: no source mentions %s, so this knob changes "
                           "nothing",
                           knob.key, macro);
        }
        warn_of_macro(spec, macro, &compiled, warnings);
        free(macro);
    }
    for (size_t i = 0; i < spec->shapes[0].shape.count; i++) {
        char *macro = xformat("%s%s", spec->macro_prefix, spec->shapes[0].shape.variables[i].name);
        warn_of_macro(spec, macro, &compiled, warnings);
        free(macro);
    }
    map_clear(&compiled, NULL);
    map_clear(&in_flags, NULL);
}

bool spec_has_many_flags(const struct spec *spec, const struct space *space)
{
    size_t count = spec->command ? space_knob_count(space) : 0;
    for (size_t i = 0; i < spec->flags.count; i++) {
        count += strchr(spec->flags.items[i], '{') != NULL;
    }
    return count > SPACE_MANY_KNOBS;
}
