#include "toolchain/command/workspace.h"

#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

enum {
    LARGEST_TEMPLATE = 64 << 20,
    COPY_DATE = 946684800, // Plus a file's index. It tells a copy from what was made here.
};

static bool fail_with(const struct workspace *workspace, const struct error *err)
{
    return attempt_fail(workspace->attempt, err->kind == ERROR_INPUT ? BUILD_ERROR : BUILD_FAULT,
                        "%s", err->message);
}

static bool copy_in(const struct workspace *workspace, size_t index, struct error *err)
{
    const char *path = workspace->files->items[index];
    char *from = path_join(workspace->attempt->spec->folder, path);
    char *to = path_join(workspace->folder, path);
    int fd = file_open(from);
    struct stat status;
    const struct timespec dates[2] = {{0, UTIME_OMIT}, {COPY_DATE + (time_t)index, 0}};
    bool ok = ((fd >= 0 && fstat(fd, &status) == 0) || error_errno(err, "read '%s'", from)) &&
              file_copy_part(fd, 0, status.st_size, to, (status.st_mode & S_IXUSR) | 0600, err) &&
              (utimensat(AT_FDCWD, to, dates, 0) == 0 || error_errno(err, "date '%s'", to));
    close(fd);
    free(from);
    free(to);
    return ok;
}

bool workspace_open(struct workspace *workspace, struct attempt *attempt,
                    const struct problem *problem, bool with_files)
{
    const struct strings *files = &problem->files;
    struct text inner = {0};
    text_add(&inner, "trial");
    for (size_t i = 0, depth = 0; i < files->count; i++) {
        for (; depth < path_levels_up(files->items[i]); depth++) {
            text_add(&inner, "/trial");
        }
    }
    *workspace =
        (struct workspace){attempt, files, attempt_path(attempt, "files"), text_take(&inner), NULL};
    workspace->folder = xformat("%s/%s", workspace->root, workspace->inner);
    struct error err;
    bool ok = folder_make(workspace->folder, 0700, &err);
    for (size_t i = 0; ok && with_files && i < files->count; i++) {
        ok = copy_in(workspace, i, &err);
    }
    return ok || fail_with(workspace, &err);
}

void workspace_clear(struct workspace *workspace)
{
    free(workspace->root);
    free(workspace->inner);
    free(workspace->folder);
}

static bool render(const struct workspace *workspace, size_t index, const struct strings *values)
{
    const struct spec *spec = workspace->attempt->spec;
    char *from = path_join(spec->folder, spec->command->templates.items[index]);
    char *to = path_join(workspace->folder, spec->command->rendered.items[index]);
    char *folder = path_folder(to);
    struct text template = {0};
    struct error err;
    bool ok =
        (file_read(from, LARGEST_TEMPLATE, &template, &err) && folder_make(folder, 0700, &err)) ||
        fail_with(workspace, &err);
    if (ok) {
        char *filled = text_fill(template.data, values);
        ok = attempt_write(workspace->attempt, to, filled);
        chmod(to, text_starts_with(filled, "#!") ? 0700 : 0600);
        free(filled);
    }
    text_clear(&template);
    free(folder);
    free(from);
    free(to);
    return ok;
}

bool workspace_render(const struct workspace *workspace, const struct strings *values)
{
    bool ok = true;
    for (size_t i = 0; ok && i < workspace->attempt->spec->command->templates.count; i++) {
        ok = render(workspace, i, values);
    }
    return ok;
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

// A build may have moved a copy, or copied it with its date.
static bool is_untouched_copy(const struct workspace *workspace, const char *path, time_t date)
{
    size_t index = (size_t)(date - COPY_DATE);
    if (index >= workspace->files->count) {
        return false;
    }
    char *original = path_join(workspace->inner, workspace->files->items[index]);
    char *normal = path_normal(workspace->root, original);
    bool is_copy = strcmp(normal, path) == 0;
    free(normal);
    free(original);
    return is_copy;
}

// Adds the files at or under `path`, in a fixed order. A link to a file travels as that file.
static void list_files(const struct workspace *workspace, char *path, bool with_copies,
                       struct bundle *bundle)
{
    FTS *tree = fts_open((char *[]){path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, compare_entries);
    for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
        struct stat status;
        const char *name = entry->fts_path + strlen(workspace->root) + 1;
        if (stat(entry->fts_path, &status) == 0 && S_ISREG(status.st_mode) &&
            (with_copies || !is_untouched_copy(workspace, name, status.st_mtime))) {
            ARRAY_PUSH(bundle->files, bundle->file_count)->path = xstrdup(name);
        }
    }
    if (tree) {
        fts_close(tree);
    }
}

static bool pack(const struct workspace *workspace, struct bundle *bundle)
{
    struct error err;
    return bundle_pack(bundle, workspace->root, &workspace->attempt->out->artifact, &err) ||
           fail_with(workspace, &err);
}

bool workspace_pack_made(const struct workspace *workspace, struct bundle *bundle)
{
    const struct strings *outputs = &workspace->attempt->spec->command->outputs;
    bool ok = true;
    for (size_t i = 0; ok && i < outputs->count; i++) {
        char *path = path_join(workspace->folder, outputs->items[i]);
        ok = access(path, F_OK) == 0 ||
             attempt_fail(workspace->attempt, BUILD_ERROR, "error: the build made no '%s'",
                          outputs->items[i]);
        list_files(workspace, path, true, bundle);
        free(path);
    }
    if (outputs->count == 0) {
        list_files(workspace, workspace->root, false, bundle);
    }
    bundle->folder = xstrdup(workspace->inner);
    return ok && pack(workspace, bundle);
}

bool workspace_pack_all(const struct workspace *workspace)
{
    struct bundle bundle = {0};
    list_files(workspace, workspace->root, true, &bundle);
    bool ok = pack(workspace, &bundle);
    bundle_clear(&bundle);
    return ok;
}
