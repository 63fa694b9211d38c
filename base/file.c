#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    STALE_S = 60,
    DEEPEST_REMOVAL = 256,
};

static _Thread_local bool requires_regular;

void file_require_regular(void)
{
    requires_regular = true;
}

int file_open(const char *path)
{
    if (!requires_regular) {
        return open(path, O_RDONLY | O_CLOEXEC);
    }
    const struct open_how how = {.flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY,
                                 .resolve = RESOLVE_NO_MAGICLINKS};
    int fd = (int)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof how);
    struct stat status = {0};
    struct statfs system;
    if (fd >= 0 && (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) ||
                    fstatfs(fd, &system) != 0 || system.f_type == PROC_SUPER_MAGIC)) {
        close(fd);
        errno = S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP;
        return -1;
    }
    return fd;
}

static bool read_to_end(int fd, size_t limit, struct text *out)
{
    struct stat status;
    bool too_large = fstat(fd, &status) == 0 && (size_t)status.st_size > limit;
    size_t start = out->length;
    text_add(out, "");
    while (!too_large) {
        char chunk[32768];
        ssize_t got = read(fd, chunk, sizeof chunk);
        if (got > 0) {
            text_add_bytes(out, chunk, got);
            too_large = out->length - start > limit;
        } else if (got == 0 || errno != EINTR) {
            return got == 0;
        }
    }
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, size_t limit, struct text *out, struct error *err)
{
    int fd = file_open(path);
    bool ok = fd >= 0 && read_to_end(fd, limit, out);
    if (!ok && errno == EFBIG) {
        error_set(err, ERROR_INPUT, "'%s' is larger than the limit of %g MiB", path,
                  (double)limit / (1 << 20));
    } else if (!ok) {
        error_set_errno(err, ERROR_INPUT, "read '%s'", path);
    }
    if (fd >= 0) {
        close(fd);
    }
    return ok;
}

bool file_read_system(const char *path, size_t limit, struct text *out)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = fd >= 0 && read_to_end(fd, limit, out);
    if (fd >= 0) {
        close(fd);
    }
    return ok;
}

bool file_write_all(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t wrote = write(fd, (const char *)bytes + done, size - done);
        if (wrote < 0 && errno != EINTR) {
            return false;
        }
        done += wrote < 0 ? 0 : wrote;
    }
    return true;
}

bool file_write(const char *path, const void *bytes, size_t size, mode_t mode, struct error *err)
{
    char *temporary = xformat("%s.%d.part", path, (int)gettid());
    unlink(temporary);
    int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    bool ok = fd >= 0 && file_write_all(fd, bytes, size);
    ok = fd >= 0 && close(fd) == 0 && ok && rename(temporary, path) == 0;
    if (!ok) {
        error_set_errno(err, ERROR_FAILED, "write '%s'", path);
        unlink(temporary);
    }
    free(temporary);
    return ok;
}

static bool sync_one(const char *path, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = (fd >= 0 && fsync(fd) == 0) || error_errno(err, "write '%s' to disk", path);
    close(fd);
    return ok;
}

bool file_sync(const char *path, struct error *err)
{
    char *folder = path_folder(path);
    bool ok = sync_one(path, err) && sync_one(folder, err);
    free(folder);
    return ok;
}

bool file_copy_part(int from, off_t offset, size_t size, const char *path, mode_t mode,
                    struct error *err)
{
    char *folder = path_folder(path);
    bool ok = folder_make(folder, 0700, err);
    free(folder);
    if (!ok) {
        return false;
    }
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    for (off_t end = offset + (off_t)size; ok && fd >= 0 && offset < end;) {
        ok = TEMP_FAILURE_RETRY(sendfile(fd, from, &offset, end - offset)) > 0;
    }
    return (fd >= 0 && close(fd) == 0 && ok) || error_errno(err, "write '%s'", path);
}

int file_in_memory(const void *bytes, size_t size)
{
    int fd = memfd_create("tune", MFD_CLOEXEC);
    if (fd >= 0 && (!file_write_all(fd, bytes, size) || lseek(fd, 0, SEEK_SET) != 0)) {
        close(fd);
        return -1;
    }
    return fd;
}

bool file_lock_byte(int fd, int command, short type, off_t byte)
{
    return fcntl(fd, command, &(struct flock){.l_type = type, .l_start = byte, .l_len = 1}) == 0;
}

bool file_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_exists_in(const char *folder, const char *path)
{
    char *full = path_join(folder, path);
    bool exists = file_exists(full);
    free(full);
    return exists;
}

bool folder_make(const char *path, mode_t mode, struct error *err)
{
    char *partial = xformat("%s/", path);
    bool ok = true;
    for (char *slash = strchr(partial + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(partial, mode) != 0 && errno != EEXIST) {
            ok = error_errno(err, "make folder '%s'", partial);
        }
        *slash = '/';
    }
    free(partial);
    return ok;
}

// By descriptors, since a process that still runs there may put a link in place of a folder.
static void remove_at(int parent, const char *name, int depth)
{
    if (unlinkat(parent, name, 0) == 0 || unlinkat(parent, name, AT_REMOVEDIR) == 0 ||
        depth == DEEPEST_REMOVAL) {
        return;
    }
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
    if (!folder) {
        close(fd);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            remove_at(fd, entry->d_name, depth + 1);
        }
    }
    closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void folder_remove(const char *path)
{
    remove_at(AT_FDCWD, path, 0);
}

bool folder_is_empty(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder) {
        return false;
    }
    bool is_empty = true;
    for (const struct dirent *entry; is_empty && (entry = readdir(folder));) {
        is_empty = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
    }
    closedir(folder);
    return is_empty;
}

const char *folder_temporary(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static void remove_stale_folders(const char *pattern)
{
    glob_t found;
    if (glob(pattern, GLOB_NOSORT, NULL, &found) != 0) {
        return;
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat status;
        int fd = open(found.gl_pathv[i], O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (fd >= 0 && fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
            time(NULL) - status.st_mtime > STALE_S && flock(fd, LOCK_EX | LOCK_NB) == 0) {
            folder_remove(found.gl_pathv[i]);
        }
        close(fd);
    }
    globfree(&found);
}

char *folder_make_scratch(const char *prefix, struct error *err)
{
    char *path = xformat("%s/%s-??????", folder_temporary(), prefix);
    remove_stale_folders(path);
    memset(path + strlen(path) - 6, 'X', 6);
    char *folder = mkdtemp(path) ? realpath(path, NULL) : NULL;
    if (!folder) {
        error_set_errno(err, ERROR_FAILED, "make a folder in '%s'", folder_temporary());
    }
    free(path);
    return folder;
}

char *file_stamp(const char *path)
{
    struct stat file;
    return stat(path, &file) != 0
               ? NULL
               : xformat("%s %llu %lld.%ld", path, (unsigned long long)file.st_ino,
                         (long long)file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
}
