// Finds the files that "depends" names, and those in its folders.
#include <dirent.h>
#include <sys/stat.h>

#include "base/file.h"
#include "space/spec/gather.h"

enum {
    DEEPEST_FOLDER = 32
};

// Leaves out what editors, Python and tuning itself leave lying about.
static int is_wanted(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return *name != '.' && !text_ends_with(name, "~") && strcmp(name, "__pycache__") != 0 &&
           !text_starts_with(name, "tune.db");
}

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool file_describes_the_space(const struct spec *spec, const struct stat *status)
{
    char *shapes = spec->shapes_file ? path_join(spec->folder, spec->shapes_file) : NULL;
    const char *paths[] = {spec->path, shapes};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct stat other;
        found = found || (paths[i] && stat(paths[i], &other) == 0 &&
                          other.st_dev == status->st_dev && other.st_ino == status->st_ino);
    }
    free(shapes);
    return found;
}

// One item of "depends".
struct dependency {
    struct inventory *inventory;
    size_t root_length; // How much of a path lies above the names that go into the version.
    size_t file_count;
};

static bool add_path(struct dependency *dependency, const char *path, size_t depth,
                     struct error *err);

static bool add_folder(struct dependency *dependency, const char *path, size_t depth,
                       struct error *err)
{
    char *full = path_join(dependency->inventory->spec->folder, path);
    struct dirent **entries = NULL;
    int count = scandir(full, &entries, is_wanted, compare_entries);
    if (count < 0) {
        error_set_errno(err, ERROR_INPUT, "read '%s'", full);
    }
    bool ok = count >= 0 && (depth < DEEPEST_FOLDER ||
                             error_input(err, "'%s' lies more than %d deep", full, DEEPEST_FOLDER));
    for (int i = 0; i < count; i++) {
        char *child = xformat("%s/%s", path, entries[i]->d_name);
        ok = ok && add_path(dependency, child, depth + 1, err);
        free(child);
        free(entries[i]);
    }
    free(entries);
    free(full);
    return ok;
}

static bool add_path(struct dependency *dependency, const char *path, size_t depth,
                     struct error *err)
{
    struct inventory *inventory = dependency->inventory;
    char *full = path_join(inventory->spec->folder, path);
    struct stat status = {0};
    bool exists = stat(full, &status) == 0;
    free(full);
    if (S_ISDIR(status.st_mode)) {
        return add_folder(dependency, path, depth, err);
    }
    if (depth && !S_ISREG(status.st_mode)) {
        return true;
    }
    dependency->file_count++;
    if (exists && file_describes_the_space(inventory->spec, &status)) {
        return true;
    }
    hasher_add_text(inventory->version, depth ? path + dependency->root_length : path_name(path));
    return inventory_add(inventory, path, file_use_by_size(status.st_size), err);
}

bool gather_depends(struct inventory *inventory, struct error *err)
{
    const struct spec *spec = inventory->spec;
    struct strings paths = {0};
    for (size_t i = 0; i < spec->depends.count; i++) {
        strings_add_owned(&paths, path_normal(spec->folder, spec->depends.items[i]));
    }
    strings_sort(&paths);
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        struct dependency dependency = {inventory, .root_length = strlen(paths.items[i])};
        ok = add_path(&dependency, paths.items[i], 0, err) &&
             (dependency.file_count || error_input(err, "'%s' holds no file", paths.items[i]));
    }
    strings_clear(&paths);
    return ok || error_wrap(err, "depends");
}
