#include "daemon/uploads.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "daemon/job_run.h"

enum {
    SPARE_S = 600, // A newer file may belong to a job that is being submitted.
    KEEP_S = 7 * 24 * 3600,
};

static const uint64_t LARGEST_FILE = (uint64_t)WORKLOAD_FILE_GIB << 30;
static const uint64_t KEEP_BYTES = 4ULL << 30;

static char *upload_path(const struct server *server, const struct digest *file, const char *suffix)
{
    return xformat("%s/%s%s", server->files_folder, digest_hex(file).text, suffix);
}

char *uploads_path(const struct server *server, const struct digest *file)
{
    return upload_path(server, file, "");
}

bool uploads_have(const struct server *server, const struct digest *file)
{
    char *path = upload_path(server, file, "");
    bool found = utimensat(AT_FDCWD, path, NULL, 0) == 0;
    free(path);
    return found;
}

struct upload {
    uv_work_t work;
    const struct server *server;
    struct call *call;
    bool ok;
    struct error err;
};

// A job outlives a power cut, so its files must too.
static bool complete(const struct server *server, const struct digest *file, const char *draft,
                     struct error *err)
{
    struct digest found;
    if (!digest_of_file(draft, &found, err) || !digest_equal(&found, file)) {
        unlink(draft);
        return error_failed(err, "a file changed while it was being sent");
    }
    char *path = upload_path(server, file, "");
    bool is_durable = !server->options->private_db;
    bool ok = (!is_durable || file_sync(draft, err)) &&
              (rename(draft, path) == 0 || error_errno(err, "keep a file on the server")) &&
              (!is_durable || file_sync(path, err));
    free(path);
    return ok;
}

static bool write_chunk(const struct server *server, const struct request *request,
                        struct error *err)
{
    uint64_t size = request->file_size;
    if (size > LARGEST_FILE || request->offset > size ||
        request->payload.length > size - request->offset) {
        return error_input(err, "a job's file may be at most %d GiB", WORKLOAD_FILE_GIB);
    }
    char *draft = upload_path(server, &request->file, ".part");
    int fd = open(draft, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    bool ok = (fd >= 0 && lseek(fd, (off_t)request->offset, SEEK_SET) >= 0 &&
               file_write_all(fd, request->payload.data, request->payload.length)) ||
              error_errno(err, "write a file on the server");
    if (ok && request->offset + request->payload.length == size) {
        ok = complete(server, &request->file, draft, err);
    }
    close(fd);
    free(draft);
    return ok;
}

// Another client may be sending the same file, and may finish at any moment.
static void receive(uv_work_t *work)
{
    struct upload *upload = work->data;
    const struct request *request = call_request(upload->call);
    upload->ok = uploads_have(upload->server, &request->file) ||
                 write_chunk(upload->server, request, &upload->err) ||
                 uploads_have(upload->server, &request->file);
}

static void acknowledge(uv_work_t *work, int status)
{
    (void)status;
    struct upload *upload = work->data;
    call_answer(upload->call, upload->ok ? NULL : &upload->err);
    free(upload);
}

void serve_upload(struct server *server, const struct grant *grant, struct call *call)
{
    (void)grant;
    struct upload *upload = xcalloc(1, sizeof *upload);
    upload->work.data = upload;
    upload->server = server;
    upload->call = call;
    uv_queue_work(&server->loop, &upload->work, receive, acknowledge);
}

// A copy, since a generator may change what it finds.
static bool copy_file(const char *from, const char *to, bool executable, struct error *err)
{
    uv_fs_t copy;
    int status = uv_fs_copyfile(NULL, &copy, from, to, UV_FS_COPYFILE_FICLONE, NULL);
    uv_fs_req_cleanup(&copy);
    if (status != 0) {
        return error_failed(err, "copy '%s' on the server: %s", path_name(to), uv_strerror(status));
    }
    return !executable || chmod(to, 0700) == 0 || error_errno(err, "make '%s' executable", to);
}

bool uploads_lay_out(const struct server *server, const struct job_request *request,
                     const char *folder, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < request->file_count; i++) {
        char *from = upload_path(server, &request->files[i].digest, "");
        char *to = path_join(folder, request->files[i].path);
        char *parent = path_folder(to);
        ok = folder_make(parent, 0700, err) &&
             copy_file(from, to, request->files[i].executable, err);
        free(parent);
        free(to);
        free(from);
    }
    return ok;
}

struct kept_file {
    char name[80];
    time_t used_at;
    uint64_t size;
};

static int newest_first(const void *left, const void *right)
{
    time_t a = ((const struct kept_file *)left)->used_at;
    time_t b = ((const struct kept_file *)right)->used_at;
    return (a < b) - (a > b);
}

static size_t list_files(DIR *folder, struct kept_file **files)
{
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode)) {
            struct kept_file *file = ARRAY_PUSH(*files, count);
            snprintf(file->name, sizeof file->name, "%.79s", entry->d_name);
            file->used_at = status.st_mtime;
            file->size = status.st_blocks * 512;
        }
    }
    if (count > 0) {
        qsort(*files, count, sizeof **files, newest_first);
    }
    return count;
}

void uploads_sweep(const struct server *server)
{
    for (size_t i = 0; i < server->job_count; i++) {
        const struct job_run *job = server->jobs[i];
        for (size_t j = 0; !job->ending && j < job->request.file_count; j++) {
            uploads_have(server, &job->request.files[j].digest);
        }
    }
    DIR *folder = opendir(server->files_folder);
    if (!folder) {
        return;
    }
    struct kept_file *files = NULL;
    size_t count = list_files(folder, &files);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        time_t age_s = time(NULL) - files[i].used_at;
        total += files[i].size;
        if (age_s > SPARE_S &&
            (age_s > KEEP_S || total > KEEP_BYTES || text_ends_with(files[i].name, ".part"))) {
            unlinkat(dirfd(folder), files[i].name, 0);
        }
    }
    free(files);
    closedir(folder);
}
