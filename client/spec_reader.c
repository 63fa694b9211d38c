#include "client/spec_reader.h"

#include <strings.h>

#include "base/file.h"
#include "client/compiler_sweep.h"
#include "client/derive.h"
#include "client/draft.h"
#include "results/formats/spec_file.h"
#include "space/spec/schedule.h"

bool spec_path_is_source(const char *path)
{
    return strcasecmp(path_extension(path), ".c") == 0 ||
           strcmp(spec_language_of(path), "c++") == 0;
}

// Takes over `spec`, which is null after an error.
static struct spec *derived(struct spec *spec, const struct strings *texts, struct error *err)
{
    struct spec_shape *shapes = NULL;
    size_t count = 0;
    if (spec && spec->is_derived &&
        !(spec_choose_shapes(spec, texts ? texts : &(struct strings){0}, &shapes, &count, err) &&
          spec_derive(spec, shapes, count, err))) {
        spec_free(spec);
        spec = NULL;
    }
    spec_shapes_free(shapes, count);
    return spec;
}

static void add_operands(const struct spec_options *options, struct strings *out)
{
    if (options->entry) {
        strings_add(out, "--entry");
        strings_add(out, options->entry);
    }
    for (size_t i = 0; options->includes && i < options->includes->count; i++) {
        strings_add(out, "--include");
        strings_add(out, options->includes->items[i]);
    }
}

static bool check_complete(const struct draft *draft, const char *path,
                           const struct spec_options *options, struct error *err)
{
    if (draft->musts.count == 0) {
        return true;
    }
    struct strings words = {0};
    strings_add(&words, path);
    add_operands(options, &words);
    char *line = strings_command_line(&words);
    char *musts = strings_join(&draft->musts, "\n  ");
    error_set(err, ERROR_INPUT,
              "%s does not say enough. Run `tune init %s`, and in the spec:\n  %s", path, line,
              musts);
    free(musts);
    free(line);
    strings_clear(&words);
    return false;
}

// Two functions of one file are two kernels, as are two files with a function of one name.
static void name_kernel(const struct draft *draft, const char *path)
{
    char *stem = path_stem(path);
    for (char *dash = stem; (dash = strchr(dash, '-'));) {
        *dash = '_';
    }
    char *name =
        strstr(draft->entry, stem) ? xstrdup(draft->entry) : xformat("%s_%s", stem, draft->entry);
    cJSON_DeleteItemFromObjectCaseSensitive(draft->document, "name");
    cJSON_AddStringToObject(draft->document, "name", name);
    free(name);
    free(stem);
}

// Takes over `spec`, which is null after an error.
static struct spec *with_some_knobs(struct spec *spec, struct error *err)
{
    if (!spec || schedule_has_knobs(spec) ||
        cJSON_GetArraySize(cJSON_GetObjectItem(spec->document, "knobs")) > 0) {
        return spec;
    }
    compiler_sweep_add(spec->document);
    struct spec *swept = spec_copy(spec, err);
    spec_free(spec);
    return swept;
}

// The user may have meant the spec that lies beside the source. `spec` is null after an error.
static void mention_neighbour(const char *path, struct spec *spec, struct error *err)
{
    char *json = xformat("%.*s.json", (int)(strlen(path) - strlen(path_extension(path))), path);
    if (file_exists(json) && spec) {
        strings_format(&spec->remarks.warnings, "%s is not read: name it to use it", json);
    } else if (file_exists(json)) {
        error_append(err, "\nDid you mean its spec, '%s'?", json);
    }
    free(json);
}

// A function with no knobs is analysed even if it has no loop to schedule, for the notes.
static struct spec *read_source(const char *path, const struct spec_options *options,
                                struct error *err)
{
    struct draft draft;
    struct spec *spec = NULL;
    if (draft_make(path, options->entry, options->includes, &draft, err) &&
        check_complete(&draft, path, options, err)) {
        name_kernel(&draft, path);
        if (!cJSON_HasObjectItem(draft.document, "schedule") &&
            !cJSON_GetArraySize(cJSON_GetObjectItem(draft.document, "knobs")) &&
            strcmp(spec_language_of(path), "c") == 0) {
            cJSON_AddStringToObject(draft.document, "schedule", "auto");
        }
        spec = spec_new(cJSON_Duplicate(draft.document, true), path, err);
        spec = with_some_knobs(derived(spec, options->shapes, err), err);
    }
    if (spec) {
        spec->is_in_memory = true;
        add_operands(options, &spec->operands);
        strings_add_all(&spec->remarks.guesses, &draft.guesses);
    }
    mention_neighbour(path, spec, err);
    draft_clear(&draft);
    return spec;
}

struct spec *spec_read(const char *path, const struct spec_options *options, struct error *err)
{
    options = options ? options : &(struct spec_options){0};
    if (spec_path_is_source(path)) {
        return read_source(path, options, err);
    }
    if (options->entry || (options->includes && options->includes->count > 0)) {
        error_set(err, ERROR_INPUT,
                  "%s: --entry and --include go with a source; a spec has keys of those names",
                  path);
        return NULL;
    }
    return derived(spec_load(path, err), options->shapes, err);
}
