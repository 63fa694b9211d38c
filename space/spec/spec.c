// Reads the keys at the top of a spec.
#include "space/spec/spec.h"

#include <ctype.h>
#include <strings.h>

#include "base/file.h"
#include "space/spec/args.h"
#include "space/spec/compilers.h"
#include "space/spec/launch_macros.h"
#include "space/spec/launches.h"
#include "space/spec/schedule.h"
#include "space/spec/setup.h"
#include "space/spec/shapes.h"
#include "space/spec/source_globs.h"
#include "space/spec/values.h"

enum {
    DEFAULT_TIMEOUT_S = 10,
    DEFAULT_BUILD_TIMEOUT_S = 120,
    LONGEST_TIMEOUT_S = 1000000,
    LONGEST_NAME = 200,
};

const char *const spec_keys[] = {
    "$schema",   "name",          "source",       "entry",        "language",
    "compiler",  "flags",         "include",      "libraries",    "depends",
    "generate",  "schedule",      "reorder_sums", "macro_prefix", "shape",
    "shapes",    "winner",        "knobs",        "constraints",  "constraints_complete",
    "default",   "start",         "args",         "reference",    "setup",
    "samples",   "threads",       "reentrant",    "cache",        "flops",
    "timeout",   "build_timeout", "global",       "local",        "launches",
    "run",       "build",         "check",        "reset",        "env",
    "templates", "outputs",       "incremental",  "objective",    "metrics",
    "limits",    "checksum",      "board",        NULL,
};

static const struct {
    const char *extension;
    const char *language;
} languages[] = {
    {".cc", "c++"}, {".cpp", "c++"}, {".cxx", "c++"}, {".f", "fortran"}, {".f90", "fortran"},
};

const char *spec_language_of(const char *source)
{
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        if (strcasecmp(path_extension(source), languages[i].extension) == 0) {
            return languages[i].language;
        }
    }
    for (size_t i = 0; i < BACKEND_COUNT; i++) {
        if (backends[i].extension &&
            strcasecmp(path_extension(source), backends[i].extension) == 0) {
            return backends[i].name;
        }
    }
    return strlen(path_extension(source)) > 1 ? path_extension(source) + 1 : "c";
}

static bool read_files(struct spec *spec, const struct json *root, struct error *err)
{
    if (!value_strings(root, "source", &spec->sources, err)) {
        return false;
    }
    source_globs_expand(spec);
    struct json reference = json_member(root, "reference");
    bool is_object = cJSON_IsObject(reference.item);
    return value_strings(root, "include", &spec->includes, err) &&
           value_strings(root, "libraries", &spec->libraries, err) &&
           value_strings(root, "depends", &spec->depends, err) &&
           value_words(root, "generate", &spec->generate, err) &&
           value_text(is_object ? &reference : root, is_object ? "source" : "reference",
                      &spec->reference, err) &&
           value_text(root, "samples", &spec->samples, err) && setup_read(spec, root, err);
}

static bool read_names(struct spec *spec, const struct json *root, struct error *err)
{
    if (!value_text(root, "name", &spec->name, err) ||
        !value_text(root, "entry", &spec->entry, err)) {
        return false;
    }
    if (!spec->name) {
        spec->name = spec->sources.count ? path_stem(spec->sources.items[0])
                     : spec->entry       ? xstrdup(spec->entry)
                                         : path_stem(spec->path);
    }
    if (!spec->entry) {
        spec->entry = spec->sources.count ? path_stem(spec->sources.items[0]) : xstrdup(spec->name);
    }
    return (strlen(spec->name) <= LONGEST_NAME && !text_has_control(spec->name)) ||
           error_input(err, "name: expected one line of at most %d bytes", LONGEST_NAME);
}

static bool read_macro_prefix(struct spec *spec, const struct json *root, struct error *err)
{
    struct json value = json_member(root, "macro_prefix");
    const char *prefix = "";
    if (!json_get_text(&value, &prefix, err)) {
        return false;
    }
    spec->macro_prefix = xstrdup(prefix);
    return !*prefix || text_is_identifier(prefix) ||
           json_error(&value, err, "expected the start of a C identifier, such as \"TUNE_\"");
}

// A reference, which is in C, is named without the namespace and the template's arguments.
static void split_entry(struct spec *spec)
{
    spec->instance = xstrdup(spec->entry);
    if (spec_backend(spec)->has_qualified_entry) {
        free(spec->entry);
        spec->entry = launch_plain_name(spec->instance);
    }
}

static bool read_toolchain(struct spec *spec, const struct json *root, struct error *err)
{
    spec->language = xstrdup(spec->sources.count ? spec_language_of(spec->sources.items[0]) : "c");
    if (!value_text(root, "language", &spec->language, err)) {
        return false;
    }
    for (char *at = spec->language; *at; at++) {
        *at = tolower((unsigned char)*at);
    }
    split_entry(spec);
    return value_text(root, "compiler", &spec->compiler, err) && compilers_read(spec, root, err) &&
           value_words(root, "flags", &spec->flags, err) && read_macro_prefix(spec, root, err);
}

static bool read_seconds(const struct json *root, const char *key, double *out, struct error *err)
{
    struct json value = json_member(root, key);
    return json_get_number(&value, out, err) &&
           ((*out > 0 && *out <= LONGEST_TIMEOUT_S) ||
            json_error(&value, err, "expected seconds, above 0 and at most %d", LONGEST_TIMEOUT_S));
}

static bool read_measuring(struct spec *spec, const struct json *root, struct error *err)
{
    static const char *const cache_modes[] = {"hot", "cold", NULL};
    struct json threads = json_member(root, "threads");
    struct json flops = json_member(root, "flops");
    struct json reentrant = json_member(root, "reentrant");
    size_t cache_mode = 0;
    spec->reentrant = true;
    spec->timeout_s = DEFAULT_TIMEOUT_S;
    spec->build_timeout_s = DEFAULT_BUILD_TIMEOUT_S;
    bool ok = value_choice(root, "cache", cache_modes, &cache_mode, err) &&
              value_expect_formula(&threads, err) && value_expect_formula(&flops, err) &&
              json_get_bool(&reentrant, &spec->reentrant, err) &&
              read_seconds(root, "timeout", &spec->timeout_s, err) &&
              read_seconds(root, "build_timeout", &spec->build_timeout_s, err);
    spec->threads = value_formula_text(&threads);
    spec->cold_cache = cache_mode == 1;
    return ok;
}

struct spec *spec_new(cJSON *document, const char *path, struct error *err)
{
    struct spec *spec = xcalloc(1, sizeof *spec);
    spec->document = document;
    spec->path = xstrdup(path);
    spec->folder = path_folder(strcmp(path, "/dev/stdin") == 0 ? "stdin" : path);
    strings_add(&spec->operands, path);
    struct json root = json_root(document);
    struct json complete = json_member(&root, "constraints_complete");
    if (!json_expect_object(&root, spec_keys, err) || !read_files(spec, &root, err) ||
        !read_names(spec, &root, err) || !read_toolchain(spec, &root, err) ||
        !schedule_read(spec, &root, err) || !command_read(spec, &root, err) ||
        !read_measuring(spec, &root, err) || !shapes_read(spec, &root, err) ||
        !args_read(spec, &root, err) ||
        !json_get_bool(&complete, &spec->constraints_complete, err) ||
        !launches_read(spec, &root, err) || !goal_read(spec, &root, err)) {
        error_prefix(err, "%s", path);
        spec_free(spec);
        return NULL;
    }
    return spec;
}

struct spec *spec_copy(const struct spec *spec, struct error *err)
{
    struct spec *copy = spec_new(cJSON_Duplicate(spec->document, true), spec->path, err);
    if (copy) {
        copy->is_in_memory = true;
        strings_clear(&copy->operands);
        strings_add_all(&copy->operands, &spec->operands);
    }
    return copy;
}

void spec_remarks_clear(struct spec_remarks *remarks)
{
    free(remarks->obstacle);
    strings_clear(&remarks->warnings);
    strings_clear(&remarks->guesses);
}

void spec_free(struct spec *spec)
{
    if (!spec) {
        return;
    }
    free(spec->path);
    free(spec->folder);
    free(spec->name);
    free(spec->entry);
    free(spec->instance);
    free(spec->language);
    free(spec->compiler);
    free(spec->compiler_knob);
    free(spec->macro_prefix);
    strings_clear(&spec->sources);
    strings_clear(&spec->includes);
    strings_clear(&spec->libraries);
    strings_clear(&spec->flags);
    strings_clear(&spec->depends);
    strings_clear(&spec->generate);
    free(spec->reference);
    free(spec->setup);
    strings_clear(&spec->setup_calls);
    strings_clear(&spec->setup_sources);
    free(spec->samples);
    free(spec->check);
    free(spec->threads);
    args_free(spec->args, spec->arg_count);
    launches_clear(&spec->launches);
    launches_clear(&spec->reference_launches);
    spec_shapes_free(spec->shapes, spec->shape_count);
    free(spec->shapes_file);
    command_free(spec->steps);
    goal_clear(&spec->goal);
    spec_remarks_clear(&spec->remarks);
    cJSON_Delete(spec->document);
    strings_clear(&spec->operands);
    free(spec);
}

bool spec_library_is_file(const char *library)
{
    return strchr(library, '/') || text_ends_with(library, ".a") || text_ends_with(library, ".o") ||
           text_ends_with(library, ".so") || strstr(library, ".so.");
}

const struct backend *spec_backend(const struct spec *spec)
{
    const struct backend *backend = backend_named(spec->language);
    return backend ? backend : &backends[BACKEND_CPU];
}

void spec_macros(const struct spec *spec, const struct space *space, const struct shape *shape,
                 const uint32_t *config, struct strings *out)
{
    struct strings macros = {0};
    space_config_macros(space, config, &macros);
    shape_words(shape, &macros);
    for (size_t i = 0; i < macros.count; i++) {
        char *name = xstrndup(macros.items[i], strcspn(macros.items[i], "="));
        if (!args_pass(spec, name)) {
            struct text macro = {0};
            text_add(&macro, spec->macro_prefix);
            text_add(&macro, macros.items[i]);
            strings_add_owned(out, text_take(&macro));
        }
        free(name);
    }
    strings_clear(&macros);
    launch_macros_add(spec, space, config, out);
}
