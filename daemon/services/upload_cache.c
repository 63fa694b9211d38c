#include "daemon/services/upload_cache.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/shortage.h"
#include "daemon/jobs/job_run.h"
#include "daemon/services/state.h"

enum {
    KEEP_S = 7 * 24 * 3600,
    KEEP_PART_S = 600, // Its client may dial again.
    WANTED_FREE_BYTES = 4 * LEAST_FREE_BYTES,
};

static const uint64_t KEEP_BYTES = 4ULL << 30;

struct expected_file {
    uint32_t connection;
    struct digest digest;
};

void upload_cache_expect(struct server *server, struct call *submission)
{
    const struct job_request *request = &call_request(submission)->job;
    for (size_t i = 0; i < request->file_count; i++) {
        *ARRAY_PUSH(server->expected_files, server->expected_file_count) =
            (struct expected_file){call_connection(submission), request->files[i].digest};
    }
}

void upload_cache_forget(struct server *server, uint32_t connection)
{
    size_t kept = 0;
    for (size_t i = 0; i < server->expected_file_count; i++) {
        if (server->expected_files[i].connection != connection) {
            server->expected_files[kept++] = server->expected_files[i];
        }
    }
    server->expected_file_count = kept;
}

void upload_cache_clear(struct server *server)
{
    free(server->expected_files);
}

static struct map list_needed(const struct server *server)
{
    struct map needed = {0};
    for (size_t i = 0; i < server->expected_file_count; i++) {
        map_put(&needed, &server->expected_files[i].digest, sizeof(struct digest), NULL);
    }
    for (size_t i = 0; i < server->job_count; i++) {
        const struct job_run *job = server->jobs[i];
        for (size_t j = 0; !job->ending && j < job->request.file_count; j++) {
            map_put(&needed, &job->request.files[j].digest, sizeof(struct digest), NULL);
        }
    }
    return needed;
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

static struct spare_files list_spare(const struct server *server)
{
    struct spare_files spare = {.folder = opendir(server->files_folder)};
    struct map needed = list_needed(server);
    for (const struct dirent *entry; spare.folder && (entry = readdir(spare.folder));) {
        struct stat status;
        if (!is_needed(&needed, entry->d_name) &&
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
    map_clear(&needed, NULL);
    return spare;
}

static void spare_clear(struct spare_files *spare)
{
    if (spare->folder) {
        closedir(spare->folder);
    }
    free(spare->items);
}

void upload_cache_sweep(const struct server *server)
{
    struct spare_files spare = list_spare(server);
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

bool upload_cache_make_room(const struct server *server, uint64_t bytes)
{
    const char *folder = server->files_folder;
    if (!disk_is_full(folder, bytes + WANTED_FREE_BYTES)) {
        return true;
    }
    struct spare_files spare = list_spare(server);
    for (size_t i = 0; i < spare.count && disk_is_full(folder, bytes + WANTED_FREE_BYTES); i++) {
        unlinkat(dirfd(spare.folder), spare.items[i].name, 0);
    }
    spare_clear(&spare);
    return !disk_is_full(folder, bytes + LEAST_FREE_BYTES);
}
