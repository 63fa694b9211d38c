// Copies a server's folder.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "client/client.h"
#include "schema/store/farm.h"
#include "schema/wire/state_folder.h"

struct backup {
    const char *state;
    char *draft; // Takes the backup's name once it is whole.
    size_t job_count;
    bool failed;
    struct error *err;
};

static bool copy_file(const char *from, const char *to, struct error *err)
{
    struct stat status;
    int fd = open(from, O_RDONLY | O_CLOEXEC);
    bool ok = ((fd >= 0 && fstat(fd, &status) == 0) || error_errno(err, "read '%s'", from)) &&
              file_copy_part(fd, 0, status.st_size, to, 0600, err) && file_sync(to, err);
    close(fd);
    return ok;
}

// The server writes a token anew if its file is missing, and has none for a dashboard that is off.
static bool copy_credentials(const struct backup *backup)
{
    static const char *const names[] = {STATE_KEY, "admin.token", "worker.token", "dashboard.token",
                                        "dashboard.url"};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(names); i++) {
        char *from = path_join(backup->state, names[i]);
        char *to = path_join(backup->draft, names[i]);
        bool is_absent = access(from, F_OK) != 0 && errno == ENOENT;
        if (is_absent && strcmp(names[i], STATE_KEY) == 0) {
            ok = error_input(backup->err, "'%s' is not a server's folder: it has no %s",
                             backup->state, STATE_KEY);
        } else {
            ok = is_absent || copy_file(from, to, backup->err);
        }
        free(to);
        free(from);
    }
    return ok;
}

static bool copy_job_files(void *context, const struct job_record *job)
{
    struct backup *backup = context;
    struct job_request request = {0};
    bool ok = job->finished || job_request_parse(job->request, &request, backup->err);
    for (size_t i = 0; ok && i < request.file_count; i++) {
        const struct digest *file = &request.files[i].digest;
        char *from = state_folder_file(backup->state, file);
        char *to = xformat("%s/" STATE_FILES "/%s", backup->draft, digest_hex(file).text);
        ok = file_exists(to) || copy_file(from, to, backup->err) ||
             error_wrap(backup->err, "job %lld's '%s'", (long long)job->id, request.files[i].path);
        free(to);
        free(from);
    }
    job_request_clear(&request);
    backup->job_count += !job->finished;
    backup->failed = !ok;
    return ok;
}

// The jobs are read from the copy, so that they and their files agree.
static bool copy_store_and_jobs(struct backup *backup)
{
    char *from = path_join(backup->state, STATE_STORE);
    char *to = path_join(backup->draft, STATE_STORE);
    struct store *live = store_open(from, STORE_READ, backup->err);
    bool ok = live && store_copy(live, to, backup->err);
    store_close(live);
    struct store *copy = ok ? store_open(to, STORE_READ, backup->err) : NULL;
    ok = copy && store_each_job(copy, copy_job_files, backup, backup->err) && !backup->failed;
    store_close(copy);
    free(to);
    free(from);
    return ok;
}

static bool write_backup(struct backup *backup, const char *folder)
{
    struct error *err = backup->err;
    if (access(folder, F_OK) == 0 && !folder_is_empty(folder)) {
        return error_input(err, "'%s' exists: name a new folder for the backup", folder);
    }
    if (!mkdtemp(backup->draft)) {
        return error_errno(err, "make '%s'", folder);
    }
    bool ok = copy_credentials(backup) && state_folder_prepare(backup->draft, err) &&
              copy_store_and_jobs(backup) &&
              (rename(backup->draft, folder) == 0 || error_errno(err, "make '%s'", folder));
    if (!ok) {
        folder_remove(backup->draft);
    }
    return ok && file_sync(folder, err);
}

bool server_back_up(const char *state, const char *folder, size_t *job_count, struct error *err)
{
    struct backup backup = {state, xformat("%s.part-XXXXXX", folder), .err = err};
    bool ok = write_backup(&backup, folder);
    *job_count = backup.job_count;
    free(backup.draft);
    return ok;
}
