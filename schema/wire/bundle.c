// The description is JSON, and a NUL ends it. The files' contents follow, in its order.
#include "schema/wire/bundle.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "schema/records/workload.h"
#include "schema/wire/record.h"

static const uint64_t LARGEST_BUNDLE = (uint64_t)WORKLOAD_BUNDLE_GIB << 30;

static bool check_file(const void *value, struct error *err)
{
    const struct bundle_file *file = value;
    return path_stays_inside(file->path) ||
           error_input(err, "'%.200s' lies outside the trial's folder", file->path);
}

#define OWNER struct bundle_file
static const struct record_field file_record[] = {
    REQUIRED_TEXT(path),
    FIELD(size),
    FIELD(executable),
    {.check = check_file},
};
#undef OWNER

#define OWNER struct bundle_reading
static const struct record_field reading_record[] = {
    REQUIRED_TEXT(name),
    FIELD(pattern),
    {0},
};
#undef OWNER

#define OWNER struct bundle
static const struct record_field bundle_record[] = {
    FIELD(folder),
    FIELD(run),
    FIELD(check),
    FIELD(reset),
    FIELD(environment),
    FIELD(objective.name),
    FIELD(objective.pattern),
    FIELD(maximize),
    RECORD_LIST(metrics, metric_count, reading_record),
    FIELD(checksum.name),
    FIELD(checksum.pattern),
    FIELD(expected),
    FIELD(board),
    FIELD(all_cores),
    RECORD_LIST(files, file_count, file_record),
    {0},
};
#undef OWNER

static bool measure_files(struct bundle *bundle, const char *root, struct error *err)
{
    uint64_t total = 0;
    for (size_t i = 0; i < bundle->file_count; i++) {
        char *path = path_join(root, bundle->files[i].path);
        struct stat status = {0};
        stat(path, &status);
        free(path);
        bundle->files[i].size = status.st_size;
        bundle->files[i].executable = (status.st_mode & S_IXUSR) != 0;
        total += status.st_size;
    }
    return total <= LARGEST_BUNDLE ||
           error_input(err,
                       "the files for the worker come to more than the limit of %d GiB: keep "
                       "large data on the worker, and name it by an absolute path",
                       WORKLOAD_BUNDLE_GIB);
}

bool bundle_pack(struct bundle *bundle, const char *root, struct text *out, struct error *err)
{
    bool ok = measure_files(bundle, root, err);
    record_write(bundle_record, bundle, out);
    text_add_bytes(out, "", 1);
    for (size_t i = 0; ok && i < bundle->file_count; i++) {
        char *path = path_join(root, bundle->files[i].path);
        ok = file_read(path, LARGEST_BUNDLE, out, err);
        free(path);
    }
    return ok;
}

bool bundle_read(int fd, struct bundle *out, struct error *err)
{
    *out = (struct bundle){0};
    struct text head = {0};
    text_add(&head, "");
    char chunk[4096];
    for (ssize_t got = 1; got > 0 && !memchr(chunk, '\0', head.length ? got : 0);) {
        got = pread(fd, chunk, sizeof chunk, (off_t)head.length);
        text_add_bytes(&head, chunk, got > 0 ? got : 0);
    }
    bool ok = record_parse(bundle_record, head.data, strlen(head.data), out, err);
    text_clear(&head);
    return ok || error_wrap(err, "read a command's artifact");
}

bool bundle_unpack(const struct bundle *bundle, int fd, const char *root, struct error *err)
{
    struct stat status;
    bool ok = fstat(fd, &status) == 0 || error_errno(err, "read a command's artifact");
    off_t offset = ok ? status.st_size : 0;
    for (size_t i = bundle->file_count; ok && i-- > 0;) {
        const struct bundle_file *file = &bundle->files[i];
        char *path = path_join(root, file->path);
        offset -= (off_t)file->size;
        ok = file_copy_part(fd, offset, file->size, path, file->executable ? 0700 : 0600, err);
        free(path);
    }
    return ok;
}

const char *bundle_advice(const char *messages)
{
    static const char *const signs[] = {"No such file", "No module named", "No rule to make",
                                        ": not found"};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (strstr(messages, signs[i])) {
            return "\nA trial's folder has only the files that the spec names: list any others in "
                   "\"depends\".";
        }
    }
    return "";
}

void bundle_clear(struct bundle *bundle)
{
    record_free(bundle_record, bundle);
    *bundle = (struct bundle){0};
}
