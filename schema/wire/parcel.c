// The description is JSON, and a NUL ends it. The files' contents follow, in its order.
#include "schema/wire/parcel.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "schema/records/workload.h"
#include "schema/wire/record.h"

static const uint64_t LARGEST_PARCEL = (uint64_t)WORKLOAD_PARCEL_GIB << 30;

static bool check_file(const void *value, struct error *err)
{
    const struct parcel_file *file = value;
    return path_stays_inside(file->path) ||
           error_input(err, "'%.200s' lies outside the trial's folder", file->path);
}

#define OWNER struct parcel_file
static const struct field file_fields[] = {
    REQUIRED_TEXT(path),
    FIELD(size),
    FIELD(executable),
    {0},
};
#undef OWNER
static const struct record file_record = {file_fields, check_file};

#define OWNER struct parcel
static const struct field parcel_fields[] = {
    FIELD(folder),
    FIELD(run),
    FIELD(check),
    FIELD(reset),
    FIELD(environment),
    FIELD(objective.name),
    FIELD(objective.pattern),
    FIELD(maximize),
    FIELD(checksum.name),
    FIELD(checksum.pattern),
    FIELD(expected),
    FIELD(board),
    FIELD(all_cores),
    RECORD_LIST(files, file_count, file_record),
    {0},
};
#undef OWNER
static const struct record parcel_record = {parcel_fields, NULL};

static bool measure_files(struct parcel *parcel, const char *root, struct error *err)
{
    uint64_t total = 0;
    for (size_t i = 0; i < parcel->file_count; i++) {
        char *path = path_join(root, parcel->files[i].path);
        struct stat status = {0};
        stat(path, &status);
        free(path);
        parcel->files[i].size = status.st_size;
        parcel->files[i].executable = (status.st_mode & S_IXUSR) != 0;
        total += status.st_size;
    }
    return total <= LARGEST_PARCEL ||
           error_input(err,
                       "the files for the worker come to more than the limit of %d GiB: keep "
                       "large data on the worker, and name it by an absolute path",
                       WORKLOAD_PARCEL_GIB);
}

bool parcel_pack(struct parcel *parcel, const char *root, struct text *out, struct error *err)
{
    bool ok = measure_files(parcel, root, err);
    record_write(&parcel_record, parcel, out);
    text_add_bytes(out, "", 1);
    for (size_t i = 0; ok && i < parcel->file_count; i++) {
        char *path = path_join(root, parcel->files[i].path);
        ok = file_read(path, LARGEST_PARCEL, out, err);
        free(path);
    }
    return ok;
}

bool parcel_read(int fd, struct parcel *out, struct error *err)
{
    *out = (struct parcel){0};
    struct text head = {0};
    text_add(&head, "");
    char chunk[4096];
    for (ssize_t got = 1; got > 0 && !memchr(chunk, '\0', head.length ? got : 0);) {
        got = pread(fd, chunk, sizeof chunk, (off_t)head.length);
        text_add_bytes(&head, chunk, got > 0 ? got : 0);
    }
    bool ok = record_parse(&parcel_record, head.data, strlen(head.data), out, err);
    text_clear(&head);
    return ok || error_wrap(err, "read a command's artifact");
}

bool parcel_unpack(const struct parcel *parcel, int fd, const char *root, struct error *err)
{
    struct stat status;
    bool ok = fstat(fd, &status) == 0 || error_errno(err, "read a command's artifact");
    off_t offset = ok ? status.st_size : 0;
    for (size_t i = parcel->file_count; ok && i-- > 0;) {
        const struct parcel_file *file = &parcel->files[i];
        char *path = path_join(root, file->path);
        offset -= (off_t)file->size;
        ok = file_copy_part(fd, offset, file->size, path, file->executable ? 0700 : 0600, err);
        free(path);
    }
    return ok;
}

const char *parcel_advice(const char *messages)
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

void parcel_clear(struct parcel *parcel)
{
    record_free(&parcel_record, parcel);
    *parcel = (struct parcel){0};
}
