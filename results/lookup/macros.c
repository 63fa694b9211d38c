#include "results/lookup/macros.h"

#include <ctype.h>
#include <inttypes.h>

#include "space/spec/args.h"

static bool is_plain_word(const char *string)
{
    for (const char *at = string; *at; at++) {
        if (!isalnum((unsigned char)*at) && !strchr("_.+-", *at)) {
            return false;
        }
    }
    return true;
}

static void write_value(struct text *out, const cJSON *value)
{
    if (cJSON_IsString(value) && is_plain_word(value->valuestring)) {
        text_add(out, value->valuestring);
    } else if (cJSON_IsArray(value)) {
        for (const cJSON *part = value->child; part; part = part->next) {
            write_value(out, part);
            text_add(out, part->next ? "," : "");
        }
    } else {
        json_write(out, value);
    }
}

static void add_word(const char *name, const cJSON *value, struct strings *out)
{
    struct text word = {0};
    text_format(&word, "%s=", name);
    write_value(&word, value);
    strings_add_owned(out, text_take(&word));
}

static void add_macros(const char *name, const cJSON *value, struct strings *out)
{
    if (cJSON_IsArray(value)) {
        size_t index = 0;
        for (const cJSON *part = value->child; part; part = part->next) {
            char *part_name = xformat("%s_%zu", name, index++);
            add_macros(part_name, part, out);
            free(part_name);
        }
    } else if (cJSON_IsBool(value)) {
        strings_format(out, "%s=%d", name, cJSON_IsTrue(value));
    } else if (cJSON_IsNull(value) || cJSON_IsObject(value)) {
        strings_format(out, "%s=", name);
    } else {
        add_word(name, value, out);
    }
}

static void each_knob(const char *config,
                      void (*add)(const char *name, const cJSON *value, struct strings *out),
                      struct strings *out)
{
    struct error ignored;
    cJSON *object = json_parse(config, strlen(config), &ignored);
    for (const cJSON *knob = cJSON_IsObject(object) ? object->child : NULL; knob;
         knob = knob->next) {
        add(knob->string, knob, out);
    }
    cJSON_Delete(object);
}

static bool stays_text(const char *macro)
{
    size_t name_length = 0;
    while (isalnum((unsigned char)macro[name_length]) || macro[name_length] == '_') {
        name_length++;
    }
    if (name_length == 0 || macro[name_length] != '=' || isdigit((unsigned char)*macro)) {
        return false;
    }
    char last = '=';
    for (const char *at = macro; *at; at++) {
        if (iscntrl((unsigned char)*at) || (at[0] == '/' && at[1] == '*') ||
            (at[0] == '?' && at[1] == '?')) {
            return false;
        }
        last = *at == ' ' ? last : *at;
    }
    return last != '\\';
}

static bool is_passed(const struct spec *spec, const char *knob)
{
    const struct spec_arg *namesake = args_find(spec, knob);
    return (namesake && namesake->role == ARG_SCALAR) || spec_passes(spec, knob);
}

// "S_1=4" is a part of the knob S.
static bool is_macro_of(const char *macro, const char *knob)
{
    const char *rest = text_starts_with(macro, knob) ? macro + strlen(knob) : "";
    return *rest == '=' || (*rest == '_' && isdigit((unsigned char)rest[1]));
}

static void add_passed_knobs(const struct answer *answer, const struct pick *pick,
                             struct strings *out)
{
    struct strings macros = {0};
    space_config_macros(answer->space, pick->choices, &macros);
    for (size_t i = 0; i < macros.count; i++) {
        bool passed = false;
        for (size_t knob = 0; knob < space_knob_count(answer->space); knob++) {
            const char *name = space_knob_name(answer->space, knob);
            passed |= is_macro_of(macros.items[i], name) && is_passed(answer->spec, name);
        }
        if (passed) {
            strings_format(out, "TUNE_%s", macros.items[i]);
        }
    }
    strings_clear(&macros);
}

// A knob of that name keeps its macro.
static void add_threads(const struct answer *answer, const struct pick *pick, struct strings *out)
{
    static const char name[] = "TUNE_NUM_THREADS=";
    int64_t threads = space_evaluate(answer->space, answer->spec->threads, pick->choices);
    for (size_t i = 0; i < out->count; i++) {
        threads = text_starts_with(out->items[i], name) ? 0 : threads;
    }
    if (threads > 0) {
        strings_format(out, "%s%" PRId64, name, threads);
    }
}

static void add_spec_macros(const struct answer *answer, const struct pick *pick,
                            struct strings *out)
{
    struct shape fixed = {0};
    for (size_t i = 0; i < answer->shape.count; i++) {
        const struct shape_variable *size = &answer->shape.variables[i];
        if (!answer->is_for_all_shapes || !spec_shapes_differ_in(answer->spec, size->name)) {
            shape_set(&fixed, size->name, size->value);
        }
    }
    spec_macros(answer->spec, answer->space, &fixed, pick->choices, out);
    shape_clear(&fixed);
}

bool answer_macros(const struct answer *answer, const struct pick *pick, struct strings *out,
                   struct error *err)
{
    size_t first = out->count;
    if (answer->space) {
        add_spec_macros(answer, pick, out);
        add_passed_knobs(answer, pick, out);
        add_threads(answer, pick, out);
    } else {
        each_knob(pick->config, add_macros, out);
    }
    for (size_t i = first; i < out->count; i++) {
        if (!stays_text(out->items[i])) {
            return error_input(err, "'%.200s' cannot be written as a macro", out->items[i]);
        }
    }
    return true;
}

char *answer_line(const struct answer *answer, const struct pick *pick)
{
    if (answer->space) {
        return space_config_line(answer->space, pick->choices);
    }
    struct strings words = {0};
    each_knob(pick->config, add_word, &words);
    char *line = strings_command_line(&words);
    strings_clear(&words);
    return line;
}
