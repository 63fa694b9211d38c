#include "schema/formats/spec_file.h"

#include "base/file.h"
#include "schema/formats/foreign_space.h"

enum {
    LARGEST_SPEC = 16 << 20
};

static const struct foreign_space *const foreign_spaces[] = {&t1_space, &mxnet_space};

// The file's own name, to be freed. `part` gets what follows it and a '#', or null.
static char *split_path(const char *path, const char **part)
{
    const char *mark = file_exists(path) ? NULL : strrchr(path_name(path), '#');
    *part = mark ? mark + 1 : NULL;
    return mark ? xstrndup(path, mark - path) : xstrdup(path);
}

bool spec_file_exists(const char *path)
{
    const char *part;
    char *file = split_path(path, &part);
    bool exists = file_exists(file);
    free(file);
    return exists;
}

static cJSON *read_document(const char *path, struct error *err)
{
    struct text text = {0};
    cJSON *document = NULL;
    if (file_read(path, LARGEST_SPEC, &text, err) &&
        !(document = json_parse(text.data, text.length, err))) {
        error_prefix(err, "%s", path);
        if (text_ends_with(path, ".c")) {
            error_append(err, "\nThis is a source. `tune init %s` writes a spec for it.", path);
        }
    }
    text_clear(&text);
    return document;
}

// Null, with the obstacle in the remarks, if the file's kernel cannot be run.
static struct spec *complete(const struct foreign_space *format, const struct json *root,
                             const cJSON *space, const char *path, struct spec_remarks *remarks)
{
    if (!format->complete) {
        remarks->obstacle = xformat("only the space is read from this %s file, for `tune space`; "
                                    "to tune its kernel, write a spec with `tune init`",
                                    format->name);
        return NULL;
    }
    struct error err;
    cJSON *whole = cJSON_Duplicate(space, true);
    if (!format->complete(root, whole, remarks, &err)) {
        remarks->obstacle = xstrdup(err.message);
        cJSON_Delete(whole);
        return NULL;
    }
    struct spec *spec = spec_new(whole, path, &err);
    if (!spec) {
        remarks->obstacle =
            xformat("read as a spec%s", err.message + strnlen(path, strlen(err.message)));
    }
    return spec;
}

static struct spec *convert(const struct foreign_space *format, const cJSON *document,
                            const char *path, const char *part, struct error *err)
{
    struct json root = json_root(document);
    cJSON *ours = cJSON_CreateObject();
    if (!format->convert(&root, part, ours, err)) {
        error_prefix(err, "%s", path);
        cJSON_Delete(ours);
        return NULL;
    }
    struct spec_remarks remarks = {0};
    struct spec *spec = complete(format, &root, ours, path, &remarks);
    if (spec) {
        cJSON_Delete(ours);
    } else {
        spec = spec_new(ours, path, err);
    }
    if (spec) {
        spec->remarks = remarks;
    } else {
        spec_remarks_clear(&remarks);
    }
    return spec;
}

static struct spec *read_spec(const char *path, const char *part, struct error *err)
{
    cJSON *document = read_document(path, err);
    if (!document) {
        return NULL;
    }
    if (part && !mxnet_space.matches(document)) {
        error_set(err, ERROR_INPUT, "%s: it has no operators for '#%s' to pick from", path, part);
        cJSON_Delete(document);
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(foreign_spaces); i++) {
        if (foreign_spaces[i]->matches(document)) {
            struct spec *spec = convert(foreign_spaces[i], document, path, part, err);
            cJSON_Delete(document);
            return spec;
        }
    }
    return spec_new(document, path, err);
}

struct spec *spec_load(const char *path, struct error *err)
{
    const char *part;
    char *file = split_path(path, &part);
    struct spec *spec = read_spec(file, part, err);
    free(file);
    return spec;
}
