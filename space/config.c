// Configurations as JSON, as words and as macros.
#include "space/layout.h"

enum {
    MOST_VALUES_SHOWN = 12
};

uint32_t *space_config_new(const struct space *space)
{
    return xcalloc(space->knob_count + 1, sizeof(uint32_t));
}

size_t space_config_size(const struct space *space)
{
    return space->knob_count * sizeof(uint32_t);
}

char *space_config_json(const struct space *space, const uint32_t *config)
{
    struct arena arena = {0};
    struct text out = {0};
    json_open(&out, NULL, '{');
    for (size_t i = 0; i < space->knob_count; i++) {
        const struct variable *knob = &space->knobs[space->by_name[i]].variable;
        json_begin(&out, knob->name);
        value_write_json(&out, variable_value(knob, config[knob->index], &arena));
    }
    json_close(&out, '}');
    arena_clear(&arena);
    return text_take(&out);
}

static void write_word(struct text *out, struct value value)
{
    if (value.kind == VALUE_STRING) {
        text_add(out, value.string);
    } else if (value.kind == VALUE_LIST) {
        for (uint32_t i = 0; i < value.length; i++) {
            text_add(out, i ? "," : "");
            write_word(out, value.items[i]);
        }
    } else {
        value_write_json(out, value);
    }
}

char *space_choice_word(const struct space *space, size_t knob, uint32_t choice)
{
    struct arena arena = {0};
    struct text word = {0};
    write_word(&word, variable_value(&space->knobs[knob].variable, choice, &arena));
    arena_clear(&arena);
    return text_take(&word);
}

static void add_word(const struct space *space, size_t knob, uint32_t choice, struct strings *out)
{
    char *word = space_choice_word(space, knob, choice);
    strings_format(out, "%s=%s", space_knob_name(space, knob), word);
    free(word);
}

void space_config_words(const struct space *space, const uint32_t *config, struct strings *out)
{
    for (size_t i = 0; i < space->knob_count; i++) {
        add_word(space, i, config[i], out);
    }
}

char *space_config_line(const struct space *space, const uint32_t *config)
{
    uint32_t *usual = space_config_new(space);
    bool is_brief =
        space->macro_count > SPACE_MANY_KNOBS && space_default(space, usual, &(struct error){0});
    struct strings words = {0};
    for (size_t i = 0; i < space->knob_count; i++) {
        bool is_active = space_knob_active(space, config, i);
        if (is_brief ? config[i] != usual[i] && is_active : is_active || i < space->macro_count) {
            add_word(space, i, config[i], &words);
        }
    }
    char *line = words.count ? strings_command_line(&words)
                             : xstrdup(is_brief ? "(the default)" : "(no knobs)");
    strings_clear(&words);
    free(usual);
    return line;
}

static void add_macros(const char *name, struct value value, struct strings *out)
{
    if (value.kind == VALUE_LIST) {
        for (uint32_t i = 0; i < value.length; i++) {
            char *part = xformat("%s_%u", name, i);
            add_macros(part, value.items[i], out);
            free(part);
        }
        return;
    }
    struct text macro = {0};
    text_add(&macro, name);
    text_add(&macro, "=");
    size_t start = macro.length;
    if (value.kind != VALUE_NONE) {
        write_word(&macro, value_is_whole(value) ? value_integer(value.integer) : value);
    }
    if (value.kind == VALUE_REAL && !strpbrk(macro.data + start, ".e")) {
        text_add(&macro, ".0");
    }
    strings_add_owned(out, text_take(&macro));
}

void space_config_macros(const struct space *space, const uint32_t *config, struct strings *out)
{
    struct arena arena = {0};
    for (size_t i = 0; i < space->macro_count; i++) {
        const struct variable *knob = &space->knobs[i].variable;
        add_macros(knob->name, variable_value(knob, config[i], &arena), out);
    }
    arena_clear(&arena);
}

bool space_check_macros(const struct space *space, struct error *err)
{
    uint32_t *config = space_config_new(space);
    struct strings macros = {0};
    struct map names = {0};
    space_config_macros(space, config, &macros);
    bool ok = true;
    for (size_t i = 0; ok && i < space->macro_count; i++) {
        const char *name = space_knob_name(space, i);
        ok = text_is_identifier(name) ||
             error_input(err, "knobs: '%.80s' cannot be a macro: use letters, digits and _", name);
    }
    for (size_t i = 0; ok && i < macros.count; i++) {
        int length = (int)strcspn(macros.items[i], "=");
        map_put(&names, macros.items[i], length, &ok);
        ok = ok || error_input(err, "knobs: two give the macro %.*s", length, macros.items[i]);
    }
    map_clear(&names, NULL);
    strings_clear(&macros);
    free(config);
    return ok;
}

// What JSON makes of the text, or else the text itself.
static struct value read_word(const char *text, size_t length, struct arena *arena)
{
    struct error ignored;
    cJSON *item = json_parse(text, length, &ignored);
    struct value value = item ? value_from_json(item, arena) : value_string(text, length, arena);
    cJSON_Delete(item);
    return value;
}

static uint32_t find_word(const struct knob *knob, const char *word, struct arena *arena)
{
    struct value parts[KNOB_MAX_PARTS];
    size_t part_count = 0;
    const char *end = word + strlen(word);
    for (const char *at = word; at <= end && part_count < KNOB_MAX_PARTS;) {
        size_t length = strcspn(at, ",");
        parts[part_count++] = read_word(at, length, arena);
        at += length + 1;
    }
    const struct value readings[] = {
        value_string(word, end - word, arena),
        read_word(word, end - word, arena),
        value_list(parts, part_count),
    };
    uint32_t choice = KNOB_NO_CHOICE;
    for (size_t i = 0; choice == KNOB_NO_CHOICE && i < COUNT_OF(readings); i++) {
        choice = knob_find(knob, readings[i]);
    }
    return choice;
}

static bool refuse_word(const struct space *space, const struct variable *knob, const char *word,
                        struct error *err)
{
    error_set(err, ERROR_INPUT, "%s has no value '%.80s'; it takes", knob->name, word);
    for (uint32_t choice = 0; choice < knob->count && choice < MOST_VALUES_SHOWN; choice++) {
        char *known = space_choice_word(space, knob->index, choice);
        error_append(err, " %s", known);
        free(known);
    }
    error_append(err, "%s", knob->count > MOST_VALUES_SHOWN ? " ..." : "");
    return false;
}

static bool assign_word(const struct space *space, const char *word, uint32_t *config,
                        struct arena *arena, struct error *err)
{
    const char *equals = strchr(word, '=');
    if (!equals) {
        return error_input(err, "expected KNOB=VALUE, found '%.80s'", word);
    }
    const struct knob *knob =
        space_require_knob(space, arena_text(arena, word, equals - word), err);
    if (!knob) {
        return false;
    }
    uint32_t choice = find_word(knob, equals + 1, arena);
    if (choice == KNOB_NO_CHOICE) {
        return refuse_word(space, &knob->variable, equals + 1, err);
    }
    config[knob->variable.index] = choice;
    return true;
}

bool space_config_assign(const struct space *space, const struct strings *words, uint32_t *config,
                         struct error *err)
{
    struct arena arena = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < words->count; i++) {
        ok = assign_word(space, words->items[i], config, &arena, err);
    }
    arena_clear(&arena);
    space_make_canonical(space, config);
    return ok;
}

// Sets the knobs that the JSON names to what `choose` makes of their values, and the rest to
// KNOB_NO_CHOICE. Returns how many members the JSON has, or SIZE_MAX if it is no object.
static size_t read_choices(const struct space *space, const char *json,
                           uint32_t (*choose)(const struct knob *, struct value), uint32_t *config)
{
    struct error ignored;
    struct arena arena = {0};
    cJSON *root = json_parse(json, strlen(json), &ignored);
    size_t count = cJSON_IsObject(root) ? 0 : SIZE_MAX;
    memset(config, 0xff, space_config_size(space));
    for (const cJSON *item = count ? NULL : root->child; item; item = item->next, count++) {
        const struct knob *knob = space_find_knob(space, item->string);
        if (knob) {
            config[knob->variable.index] = choose(knob, value_from_json(item, &arena));
        }
    }
    arena_clear(&arena);
    cJSON_Delete(root);
    return count;
}

// Gives the knobs that have no choice their first, and returns how many had one.
static size_t fill_gaps(const struct space *space, uint32_t *config)
{
    size_t chosen = 0;
    for (size_t i = 0; i < space->knob_count; i++) {
        chosen += config[i] != KNOB_NO_CHOICE;
        config[i] = config[i] == KNOB_NO_CHOICE ? 0 : config[i];
    }
    return chosen;
}

bool space_config_parse(const struct space *space, const char *json, uint32_t *config)
{
    size_t members = read_choices(space, json, knob_find, config);
    return fill_gaps(space, config) == space->knob_count && members == space->knob_count;
}

bool space_allows_json(const struct space *space, const char *json, uint32_t *config)
{
    return space_config_parse(space, json, config) && space_allows(space, config);
}

// Some tools write every value as a string, and a spec may list a number as one.
static uint32_t choose_nearest(const struct knob *knob, struct value value)
{
    if (value.kind == VALUE_LIST || value.kind == VALUE_FAULT ||
        knob_find(knob, value) != KNOB_NO_CHOICE) {
        return knob_nearest(knob, value);
    }
    struct arena arena = {0};
    struct text word = {0};
    write_word(&word, value);
    uint32_t choice = find_word(knob, word.data, &arena);
    if (choice == KNOB_NO_CHOICE) {
        bool is_text = value.kind == VALUE_STRING && knob->feature_kind == FEATURE_SIZE;
        choice =
            knob_nearest(knob, is_text ? read_word(value.string, value.length, &arena) : value);
    }
    text_clear(&word);
    arena_clear(&arena);
    return choice;
}

bool space_config_fit(const struct space *space, const char *json, uint32_t *config)
{
    read_choices(space, json, choose_nearest, config);
    bool shares_knobs = fill_gaps(space, config) > 0;
    space_make_canonical(space, config);
    return shares_knobs;
}
