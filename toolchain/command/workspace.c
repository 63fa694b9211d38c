#include "toolchain/command/workspace.h"

#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>
#include <time.h>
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
                    const struct problem *problem, const char *root, bool with_files)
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
        (struct workspace){attempt, files, root ? xstrdup(root) : attempt_path(attempt, "files"),
                           text_take(&inner), NULL};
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
    *workspace = (struct workspace){0};
}

static bool holds(const char *path, const char *contents)
{
    struct text text = {0};
    bool is_same = file_read(path, LARGEST_TEMPLATE, &text, &(struct error){0}) && text.data &&
                   strcmp(text.data, contents) == 0;
    text_clear(&text);
    return is_same;
}

// Linux dates files by a coarse clock, on which this might be no later than the last build's.
static bool write_rendered(const struct workspace *workspace, const char *path,
                           const char *contents)
{
    struct timespec dates[2] = {{0, UTIME_OMIT}};
    bool ok = attempt_write(workspace->attempt, path, contents);
    chmod(path, text_starts_with(contents, "#!") ? 0700 : 0600);
    clock_gettime(CLOCK_REALTIME, &dates[1]);
    utimensat(AT_FDCWD, path, dates, 0);
    return ok;
}

static bool render(const struct workspace *workspace, size_t index, const struct strings *values,
                   bool *has_changed)
{
    const struct spec *spec = workspace->attempt->spec;
    char *from = path_join(spec->folder, spec->steps->templates.items[index]);
    char *to = path_join(workspace->folder, spec->steps->rendered.items[index]);
    char *folder = path_folder(to);
    struct text template = {0};
    struct error err;
    bool ok =
        (file_read(from, LARGEST_TEMPLATE, &template, &err) && folder_make(folder, 0700, &err)) ||
        fail_with(workspace, &err);
    if (ok) {
        char *filled = text_fill(template.data, values);
        bool differs = !holds(to, filled);
        ok = !differs || write_rendered(workspace, to, filled);
        *has_changed |= differs;
        free(filled);
    }
    text_clear(&template);
    free(folder);
    free(from);
    free(to);
    return ok;
}

bool workspace_render(const struct workspace *workspace, const struct strings *values,
                      bool *has_changed)
{
    bool ok = true;
    for (size_t i = 0; ok && i < workspace->attempt->spec->steps->templates.count; i++) {
        ok = render(workspace, i, values, has_changed);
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

bool workspace_check_outputs(const struct workspace *workspace)
{
    const struct strings *outputs = &workspace->attempt->spec->steps->outputs;
    bool ok = true;
    for (size_t i = 0; ok && i < outputs->count; i++) {
        char *path = path_join(workspace->folder, outputs->items[i]);
        ok = access(path, F_OK) == 0 ||
             attempt_fail(workspace->attempt, BUILD_ERROR, "error: the build made no '%s'",
                          outputs->items[i]);
        free(path);
    }
    return ok;
}

static void list_outputs(const struct workspace *workspace, struct bundle *bundle)
{
    const struct strings *outputs = &workspace->attempt->spec->steps->outputs;
    for (size_t i = 0; i < outputs->count; i++) {
        char *path = path_join(workspace->folder, outputs->items[i]);
        list_files(workspace, path, true, bundle);
        free(path);
    }
}

char *workspace_stamp_outputs(const struct workspace *workspace)
{
    struct bundle bundle = {0};
    struct text stamp = {0};
    list_outputs(workspace, &bundle);
    for (size_t i = 0; i < bundle.file_count; i++) {
        char *path = path_join(workspace->root, bundle.files[i].path);
        struct stat file = {0};
        stat(path, &file);
        text_format(&stamp, "%lld.%ld ", (long long)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
        free(path);
    }
    bundle_clear(&bundle);
    return text_take(&stamp);
}

bool workspace_pack_made(const struct workspace *workspace, struct bundle *bundle)
{
    const struct strings *outputs = &workspace->attempt->spec->steps->outputs;
    bool ok = workspace_check_outputs(workspace);
    list_outputs(workspace, bundle);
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
