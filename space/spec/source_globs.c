#include "space/spec/source_globs.h"

#include <glob.h>

#include "base/file.h"

enum {
    DEEPEST_FOLDER = 16
};

void glob_add_escaped(struct text *pattern, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        text_format(pattern, strchr("*?[\\", text[i]) ? "\\%c" : "%c", text[i]);
    }
}

bool source_is_glob(const char *source)
{
    return *source == '!' || strpbrk(source, "*?[");
}

static void add_matches(const char *folder, const char *pattern, struct strings *out)
{
    struct text full = {0};
    size_t prefix = *pattern == '/' ? 0 : strlen(folder) + 1;
    glob_add_escaped(&full, folder, prefix ? prefix - 1 : 0);
    text_format(&full, "%s%s", prefix ? "/" : "", pattern);
    glob_t found = {0};
    if (glob(full.data, GLOB_NOSORT, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            if (file_exists(found.gl_pathv[i])) {
                strings_add_owned(out, path_normal(folder, found.gl_pathv[i] + prefix));
            }
        }
    }
    globfree(&found);
    text_clear(&full);
}

// glob() knows no "**/", so the first one is tried as each number of folders.
static struct strings matches_of(const char *folder, const char *pattern)
{
    struct strings matches = {0};
    const char *any_depth = strstr(pattern, "**/");
    struct text start = {0};
    text_format(&start, "%.*s", any_depth ? (int)(any_depth - pattern) : 0, pattern);
    for (int depth = 0; depth < (any_depth ? DEEPEST_FOLDER : 1); depth++) {
        char *level = xformat("%s%s", start.data, any_depth ? any_depth + 3 : pattern);
        add_matches(folder, level, &matches);
        text_add(&start, "*/");
        free(level);
    }
    text_clear(&start);
    strings_sort(&matches);
    return matches;
}

static bool is_pattern(const struct spec *spec, const char *source)
{
    return source_is_glob(source) && !file_exists_in(spec->folder, source);
}

// A file that the list names for itself keeps its own place.
static struct strings list_left_out(const struct spec *spec)
{
    static const char *const harness[] = {"reference", "setup", "check"};
    struct strings out = {0};
    for (size_t i = 0; i < COUNT_OF(harness); i++) {
        const char *path =
            cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(spec->document, harness[i]));
        if (path) {
            strings_add_owned(&out, path_normal(spec->folder, path));
        }
    }
    for (size_t i = 0; i < spec->sources.count; i++) {
        const char *source = spec->sources.items[i];
        if (!is_pattern(spec, source)) {
            strings_add_owned(&out, path_normal(spec->folder, source));
        } else if (*source == '!') {
            struct strings matches = matches_of(spec->folder, source + 1);
            strings_add_all(&out, &matches);
            strings_clear(&matches);
        }
    }
    return out;
}

static void expand(const struct spec *spec, const char *pattern, const struct strings *left_out,
                   struct strings *out)
{
    struct strings matches = matches_of(spec->folder, pattern);
    for (size_t i = 0; i < matches.count; i++) {
        if (!strings_contain(left_out, matches.items[i])) {
            strings_add_unique(out, matches.items[i]);
        }
    }
    if (matches.count == 0) {
        strings_add(out, pattern);
    }
    strings_clear(&matches);
}

// The first match would make a name that changes when a file is added.
static void name_after_entry(struct spec *spec)
{
    const char *entry =
        cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(spec->document, "entry"));
    if (!cJSON_GetObjectItemCaseSensitive(spec->document, "name")) {
        char *name = entry && text_is_identifier(entry) ? xstrdup(entry) : path_stem(spec->path);
        cJSON_AddStringToObject(spec->document, "name", name);
        free(name);
    }
}

void source_globs_expand(struct spec *spec)
{
    bool has_pattern = false;
    for (size_t i = 0; i < spec->sources.count; i++) {
        has_pattern |= is_pattern(spec, spec->sources.items[i]);
    }
    if (!has_pattern) {
        return;
    }
    if (is_pattern(spec, spec->sources.items[0])) {
        name_after_entry(spec);
    }
    struct strings left_out = list_left_out(spec);
    struct strings files = {0};
    for (size_t i = 0; i < spec->sources.count; i++) {
        const char *source = spec->sources.items[i];
        if (!is_pattern(spec, source)) {
            strings_add(&files, source);
        } else if (*source != '!') {
            expand(spec, source, &left_out, &files);
        }
    }
    strings_clear(&left_out);
    strings_clear(&spec->sources);
    spec->sources = files;
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < files.count; i++) {
        cJSON_AddItemToArray(list, cJSON_CreateString(files.items[i]));
    }
    cJSON_ReplaceItemInObjectCaseSensitive(spec->document, "source", list);
}
