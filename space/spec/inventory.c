#include "space/spec/inventory.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/file.h"
#include "space/spec/data_file.h"
#include "space/spec/includes.h"

enum {
    MOST_FILES = 20000,
    DEEPEST_INCLUDE = 200, // As in gcc.
    LARGEST_SOURCE = 256 << 20,
};

void inventory_clear(struct inventory *inventory)
{
    map_clear(&inventory->places, NULL);
    map_clear(&inventory->scanned, NULL);
    strings_clear(&inventory->header_folders);
    strings_clear(&inventory->defined_headers);
    free(inventory->computed_include);
    free(inventory->missing_header);
    text_clear(&inventory->kernel_text);
    text_clear(&inventory->other_code);
}

static void suggest_neighbour(const char *path, struct error *err)
{
    char *folder = path_folder(path);
    DIR *listing = opendir(folder);
    struct strings names = {0};
    struct suggestion suggestion = {.typed = path_name(path)};
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        strings_add(&names, entry->d_name);
        suggestion_offer(&suggestion, names.items[names.count - 1]);
    }
    error_append(err, "%s",
                 strchr(path, '\\') ? "; folders are separated by /"
                                    : suggestion_text(&suggestion).text);
    if (listing) {
        closedir(listing);
    }
    strings_clear(&names);
    free(folder);
}

// Before the file is hashed, which could take minutes. One with an absolute path is never sent.
static bool check_size(struct inventory *inventory, const char *path, uint64_t size,
                       struct error *err)
{
    if (*path == '/') {
        return true;
    }
    inventory->travelling_bytes += size;
    bool is_command = inventory->spec->command;
    int most_gib = is_command ? WORKLOAD_BUNDLE_GIB : WORKLOAD_FILE_GIB;
    return (is_command ? inventory->travelling_bytes : size) <= (uint64_t)most_gib << 30 ||
           error_input(err, "'%s' %s over the limit of %d GiB: name large data by an absolute path",
                       path, is_command ? "takes the command's files" : "is", most_gib);
}

static bool describe_file(struct inventory *inventory, const char *path, struct spec_file *file,
                          struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        error_set_errno(err, ERROR_INPUT, "read '%s'", path);
        if (errno == ENOENT) {
            suggest_neighbour(path, err);
        }
        return false;
    }
    if (!S_ISREG(status.st_mode)) {
        return error_input(err, "'%s' is not a regular file", path);
    }
    file->executable = (status.st_mode & S_IXUSR) != 0;
    if (data_file_is_held(inventory->spec, path, &(struct arg_data){0})) {
        char *identity = xformat("%s %s", path, inventory->spec->samples);
        file->digest = digest_of(identity, strlen(identity));
        free(identity);
        return true;
    }
    return check_size(inventory, file->path, status.st_size, err) &&
           digest_of_file(path, &file->digest, err);
}

const struct spec_file *inventory_list(struct inventory *inventory, const char *path,
                                       struct error *err)
{
    struct spec_manifest *manifest = inventory->manifest;
    char *normal = path_normal(inventory->spec->folder, path);
    bool added;
    union map_value *place = map_put(&inventory->places, normal, strlen(normal), &added);
    if (!added) {
        free(normal);
        return &manifest->files[place->number];
    }
    place->number = manifest->file_count;
    struct spec_file *file = ARRAY_PUSH(manifest->files, manifest->file_count);
    file->path = normal;
    char *full = path_join(inventory->spec->folder, path);
    bool ok = manifest->file_count <= MOST_FILES
                  ? describe_file(inventory, full, file, err)
                  : error_input(err, "more than the limit of %d files", MOST_FILES);
    free(full);
    return ok ? file : NULL;
}

static bool add_if_present(struct inventory *inventory, const char *folder, const char *name,
                           enum file_use use, bool *found, struct error *err)
{
    char *path = path_join(folder, name);
    bool present = file_exists_in(inventory->spec->folder, path);
    bool ok = !present || inventory_add(inventory, path, use, err);
    *found = *found || present;
    free(path);
    return ok;
}

// Takes every match, not only the first: that covers #include_next, and any order of search.
bool inventory_add_header(struct inventory *inventory, const char *folder, const char *name,
                          enum file_use use, struct error *err)
{
    bool found = false;
    bool ok = !folder || add_if_present(inventory, folder, name, use, &found, err);
    for (size_t i = 0; ok && i < inventory->header_folders.count; i++) {
        ok = add_if_present(inventory, inventory->header_folders.items[i], name, use, &found, err);
    }
    if (!found && folder && use == FILE_KERNEL) {
        xstrset(&inventory->missing_header, name);
    }
    hasher_add_text(inventory->version, "end of matches");
    return ok;
}

static bool follow_includes(struct inventory *inventory, const char *path, const struct text *text,
                            enum file_use use, struct error *err)
{
    char *folder = path_folder(path);
    bool ok = ++inventory->depth <= DEEPEST_INCLUDE ||
              error_input(err, "'%s' is included more than %d deep", path, DEEPEST_INCLUDE);
    struct include include;
    for (const char *at = text->data; ok && include_next(text, &at, &include);) {
        if (include.kind == INCLUDE_COMPUTED) {
            xstrset(&inventory->computed_include, path);
        } else if (include.kind == INCLUDE_DEFINED) {
            strings_add_owned(&inventory->defined_headers, path_join(folder, include.name));
            strings_add(&inventory->defined_headers, include.name);
        } else {
            const char *beside = include.kind == INCLUDE_QUOTED ? folder : NULL;
            ok = inventory_add_header(inventory, beside, include.name, use, err);
        }
        free(include.name);
    }
    inventory->depth--;
    free(folder);
    return ok;
}

static bool scan(struct inventory *inventory, const char *path, enum file_use use,
                 struct error *err)
{
    char *full = path_join(inventory->spec->folder, path);
    struct text text = {0};
    bool ok = file_read(full, LARGEST_SOURCE, &text, err) &&
              follow_includes(inventory, path, &text, use, err);
    if (ok) {
        text_format(use == FILE_KERNEL ? &inventory->kernel_text : &inventory->other_code, "%s\n",
                    text.data);
    }
    text_clear(&text);
    free(full);
    return ok;
}

bool inventory_add(struct inventory *inventory, const char *path, enum file_use use,
                   struct error *err)
{
    const struct spec_file *file = inventory_list(inventory, path, err);
    if (!file) {
        return false;
    }
    hasher_add(inventory->version, &file->digest, sizeof file->digest);
    union map_value *scanned = map_put(&inventory->scanned, file->path, strlen(file->path), NULL);
    if (use <= scanned->number) {
        return true;
    }
    scanned->number = use;
    return scan(inventory, file->path, use, err);
}
