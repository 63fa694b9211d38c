#include "results/formats/spec_file.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/text_file.h"
#include "results/formats/foreign_space.h"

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

// For a user who gave a kernel's name, or another of its files, in place of its spec.
static void suggest_spec(const char *path, struct error *err)
{
    const char *extension = path_extension(path);
    char *spec = xformat("%.*s.json", (int)(strlen(path) - strlen(extension)), path);
    if (strcmp(spec, path) != 0 && file_exists(spec)) {
        error_append(err, "\nDid you mean its spec, '%s'?", spec);
    }
    free(spec);
}

static cJSON *read_document(const char *path, struct error *err)
{
    struct text text = {0};
    cJSON *document = NULL;
    if (text_file_read(path, LARGEST_SPEC, &text, err) &&
        !(document = json_parse(text.data, text.length, err))) {
        error_prefix(err, "%s", path);
    }
    if (!document) {
        suggest_spec(path, err);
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

// Takes over `document`.
static struct spec *read_spec(cJSON *document, const char *path, const char *part,
                              struct error *err)
{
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

// How many of the strings in `item` name a file in the folder of `path`.
static size_t count_files_beside(const cJSON *item, const char *path)
{
    size_t count = 0;
    if (cJSON_IsString(item)) {
        char *folder = path_folder(path);
        count = file_exists_in(folder, item->valuestring);
        free(folder);
    }
    for (const cJSON *child = item->child; child; child = child->next) {
        count += count_files_beside(child, path);
    }
    return count;
}

// A link to a spec usually stands for one in another folder. In a tree made of links, as build
// systems make, the spec's files lie beside the link.
static char *place_of_spec(const cJSON *document, const char *path)
{
    struct stat status;
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    char *target = is_link ? realpath(path, NULL) : NULL;
    if (target && count_files_beside(document, target) > count_files_beside(document, path)) {
        return target;
    }
    free(target);
    return xstrdup(path);
}

struct spec *spec_load(const char *path, struct error *err)
{
    const char *part;
    char *file = split_path(path, &part);
    cJSON *document = read_document(file, err);
    char *place = document ? place_of_spec(document, file) : NULL;
    struct spec *spec = place ? read_spec(document, place, part, err) : NULL;
    if (spec && !spec_find_board(spec, err)) {
        spec_free(spec);
        spec = NULL;
    }
    free(place);
    free(file);
    return spec;
}
