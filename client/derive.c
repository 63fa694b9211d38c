#include "client/derive.h"

#include "base/companion.h"
#include "base/file.h"
#include "client/work_estimate.h"
#include "space/spec/schedule.h"

enum {
    LARGEST_SOURCE = 64 << 20
};

// A flag that is nothing but a knob may stand for several.
static void add_flags(const struct spec *spec, const struct strings *values, struct strings *out)
{
    for (size_t i = 0; i < spec->flags.count; i++) {
        char *flag = text_fill(spec->flags.items[i], values);
        strings_split(out, flag, *spec->flags.items[i] == '{' ? " " : "");
        free(flag);
    }
}

// The spec's own knobs. Its constraints are left out, since they may name derived ones.
static struct space *own_space(const struct spec *spec, const struct shape *shape,
                               struct error *err)
{
    cJSON *own = cJSON_CreateObject();
    cJSON_AddItemReferenceToObject(own, "knobs", cJSON_GetObjectItem(spec->document, "knobs"));
    cJSON_AddItemReferenceToObject(own, "default", cJSON_GetObjectItem(spec->document, "default"));
    struct json root = json_root(own);
    struct space *space = space_new(&root, shape, err);
    if (!space && text_starts_with(err->message, "default")) {
        error_append(err, "\nThe default schedule is the original: put others in \"start\".");
    }
    cJSON_Delete(own);
    return space;
}

// The function is read with the macros of the default configuration.
static bool add_options(const struct spec *spec, const struct shape *shape, struct strings *out,
                        struct error *err)
{
    struct space *space = own_space(spec, shape, err);
    if (!space) {
        return error_wrap(err, "%s", spec->path);
    }
    struct strings values = {0};
    struct strings macros = {0};
    uint32_t *config = space_config_new(space);
    space_stated_default(space, config);
    space_config_macros(space, config, &values);
    shape_words(shape, &values);
    add_flags(spec, &values, out);
    spec_macros(spec, space, shape, config, &macros);
    for (size_t i = 0; i < macros.count; i++) {
        strings_format(out, "-D%s", macros.items[i]);
    }
    for (size_t i = 0; i < spec->includes.count; i++) {
        strings_format(out, "-I%s", spec->includes.items[i]);
    }
    free(config);
    strings_clear(&macros);
    strings_clear(&values);
    space_free(space);
    return true;
}

static bool may_define_entry(const struct spec *spec, const char *source)
{
    struct text text = {0};
    char *path = path_join(spec->folder, source);
    bool may = strcmp(spec_language_of(source), "c") == 0 &&
               file_read(path, LARGEST_SOURCE, &text, &(struct error){0}) && text.data &&
               strstr(text.data, spec->entry);
    free(path);
    text_clear(&text);
    return may;
}

static cJSON *parse_source(const struct spec *spec, const char *source,
                           const struct strings *options, struct error *err)
{
    struct strings words = {0};
    strings_split(&words, "tune-parse function", " ");
    strings_format(&words, "%s%s", *source == '-' ? "./" : "", source);
    strings_add(&words, spec->entry);
    strings_add(&words, "--");
    strings_add_all(&words, options);
    cJSON *function = companion_ask(&words, spec->folder, NULL, err);
    strings_clear(&words);
    return function;
}

// Sets `source` to the one that defines the entry. If none does, the error is about the first.
static cJSON *parse_entry(const struct spec *spec, const struct strings *options,
                          const char **source, struct error *err)
{
    *source = schedule_source(spec) ? schedule_source(spec) : spec->sources.items[0];
    cJSON *function = parse_source(spec, *source, options, err);
    for (size_t i = 1; !function && !schedule_source(spec) && i < spec->sources.count; i++) {
        *source = spec->sources.items[i];
        function = may_define_entry(spec, *source)
                       ? parse_source(spec, *source, options, &(struct error){0})
                       : NULL;
    }
    return function;
}

static cJSON *find_space(const struct spec *spec, const cJSON *function, struct error *err)
{
    struct text request = {0};
    json_open(&request, NULL, '{');
    json_put_bool(&request, "reorder", spec->reorder_sums);
    json_put_bool(&request, "threads", spec->threads != NULL);
    json_begin(&request, "function");
    json_write(&request, function);
    json_close(&request, '}');
    const struct strings words = {(char *[]){"tune-loops", "space", NULL}, 2};
    cJSON *found = companion_ask(&words, spec->folder, request.data, err);
    text_clear(&request);
    return found;
}

static bool analyse(struct spec *spec, const struct shape *shape, const struct strings *passed,
                    struct error *err)
{
    struct strings options = {0};
    const char *source = NULL;
    cJSON *function = NULL;
    cJSON *found = NULL;
    if (add_options(spec, shape, &options, err) &&
        (function = parse_entry(spec, &options, &source, err)) &&
        (found = find_space(spec, function, err))) {
        struct shape macros = {0};
        for (size_t i = 0; i < shape->count; i++) {
            if (!strings_contain(passed, shape->variables[i].name)) {
                shape_set(&macros, shape->variables[i].name, shape->variables[i].value);
            }
        }
        work_estimate_add(spec, function, found);
        schedule_add(spec, source, &macros, found);
        shape_clear(&macros);
    }
    cJSON_Delete(function);
    strings_clear(&options);
    return found != NULL;
}

bool spec_derive(struct spec *spec, const struct spec_shape *shapes, size_t count,
                 struct error *err)
{
    struct spec_manifest manifest = {0};
    bool ok = true;
    for (size_t i = 0; ok && spec->is_derived && i < count; i++) {
        struct analysis analysis;
        ok = schedule_find(spec, &shapes[i].shape, &analysis) ||
             ((manifest.file_count || spec_manifest(spec, &manifest, err)) &&
              analyse(spec, &shapes[i].shape, &manifest.audited_sizes, err));
    }
    spec_manifest_clear(&manifest);
    return ok;
}

void spec_derived_notes(const struct spec *spec, const struct shape *shape, struct strings *out)
{
    struct analysis analysis;
    schedule_find(spec, shape, &analysis);
    struct json notes = json_root(analysis.notes);
    JSON_EACH(note, &notes) {
        const char *text = cJSON_GetStringValue(json_member(&note, "text").item);
        char *path = path_join(spec->folder, schedule_source(spec));
        char *place = path_normal(NULL, path);
        char *line = xformat("%s:%.0f: %s", place,
                             cJSON_GetNumberValue(json_member(&note, "line").item), text);
        strings_add_unique(out, line);
        free(line);
        free(place);
        free(path);
    }
}
