// Decides which uploaded files stay.
#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/services/state.h"
#include "daemon/services/uploads.h"
#include "schema/records/shortage.h"

enum {
    KEEP_S = 7 * 24 * 3600,
    KEEP_PART_S = 600, // Its client may dial again.
    WANTED_FREE_BYTES = 4 * LEAST_FREE_BYTES,
};

static const uint64_t KEEP_BYTES = 4ULL << 30;

struct hold {
    size_t count;
    struct digest files[];
};

void uploads_hold(struct uploads *uploads, int64_t holder, const struct job_request *request)
{
    uploads_release(uploads, holder);
    struct hold *hold = xcalloc(1, sizeof *hold + request->file_count * sizeof *hold->files);
    for (; hold->count < request->file_count; hold->count++) {
        hold->files[hold->count] = request->files[hold->count].digest;
        map_put(&uploads->needed, &hold->files[hold->count], sizeof *hold->files, NULL)->number++;
    }
    map_put(&uploads->holds, &holder, sizeof holder, NULL)->pointer = hold;
}

void uploads_release(struct uploads *uploads, int64_t holder)
{
    struct hold *hold = find_by_id(&uploads->holds, holder);
    for (size_t i = 0; hold && i < hold->count; i++) {
        if (--map_put(&uploads->needed, &hold->files[i], sizeof *hold->files, NULL)->number == 0) {
            map_remove(&uploads->needed, &hold->files[i], sizeof *hold->files);
        }
    }
    map_remove(&uploads->holds, &holder, sizeof holder);
    free(hold);
}

void uploads_clear(struct uploads *uploads)
{
    map_clear(&uploads->holds, free);
    map_clear(&uploads->needed, NULL);
}

struct cached_file {
    char name[80];
    time_t used_at;
    uint64_t size;
};

struct spare_files {
    DIR *folder;
    struct cached_file *items; // Least recently used first.
    size_t count;
    uint64_t bytes;
};

static int oldest_first(const void *left, const void *right)
{
    time_t a = ((const struct cached_file *)left)->used_at;
    time_t b = ((const struct cached_file *)right)->used_at;
    return (a > b) - (a < b);
}

static bool is_needed(const struct map *needed, const char *name)
{
    struct digest digest;
    char *hex = xstrndup(name, strcspn(name, "."));
    bool found = digest_parse(hex, &digest) && map_find(needed, &digest, sizeof digest);
    free(hex);
    return found;
}

static struct spare_files list_spare(const struct uploads *uploads)
{
    struct spare_files spare = {.folder = opendir(uploads->services->files_folder)};
    for (const struct dirent *entry; spare.folder && (entry = readdir(spare.folder));) {
        struct stat status;
        if (!is_needed(&uploads->needed, entry->d_name) &&
            fstatat(dirfd(spare.folder), entry->d_name, &status, 0) == 0 &&
            S_ISREG(status.st_mode)) {
            struct cached_file *file = ARRAY_PUSH(spare.items, spare.count);
            snprintf(file->name, sizeof file->name, "%.79s", entry->d_name);
            file->used_at = status.st_mtime;
            file->size = status.st_blocks * 512;
            spare.bytes += file->size;
        }
    }
    if (spare.count > 0) {
        qsort(spare.items, spare.count, sizeof *spare.items, oldest_first);
    }
    return spare;
}

static void spare_clear(struct spare_files *spare)
{
    if (spare->folder) {
        closedir(spare->folder);
    }
    free(spare->items);
}

void uploads_sweep(const struct uploads *uploads)
{
    struct spare_files spare = list_spare(uploads);
    for (size_t i = 0; i < spare.count; i++) {
        const struct cached_file *file = &spare.items[i];
        time_t keep_s = text_ends_with(file->name, ".part") ? KEEP_PART_S : KEEP_S;
        if (time(NULL) - file->used_at > keep_s || spare.bytes > KEEP_BYTES) {
            unlinkat(dirfd(spare.folder), file->name, 0);
            spare.bytes -= file->size;
        }
    }
    spare_clear(&spare);
}

bool uploads_make_room(const struct uploads *uploads, uint64_t bytes)
{
    const char *folder = uploads->services->files_folder;
    if (!disk_is_full(folder, bytes + WANTED_FREE_BYTES)) {
        return true;
    }
    struct spare_files spare = list_spare(uploads);
    for (size_t i = 0; i < spare.count && disk_is_full(folder, bytes + WANTED_FREE_BYTES); i++) {
        unlinkat(dirfd(spare.folder), spare.items[i].name, 0);
    }
    spare_clear(&spare);
    return !disk_is_full(folder, bytes + LEAST_FREE_BYTES);
}
