#include "worker/cpu/shared_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *objects_folder = "/dev/shm";

void shared_memory_keep_in(const char *folder)
{
    objects_folder = folder;
}

static bool find_object(const char *name, char path[PATH_MAX])
{
    name += strspn(name, "/");
    bool is_valid = *name && !strchr(name, '/') &&
                    snprintf(path, PATH_MAX, "%s/%s", objects_folder, name) < PATH_MAX;
    errno = is_valid ? errno : EINVAL;
    return is_valid;
}

// The libraries that we load find these two before the C library's.
int shm_open(const char *name, int flags, mode_t mode) // NOLINT(readability-inconsistent-*)
{
    char path[PATH_MAX];
    return find_object(name, path) ? open(path, flags | O_NOFOLLOW | O_CLOEXEC, mode) : -1;
}

int shm_unlink(const char *name) // NOLINT(readability-inconsistent-*)
{
    char path[PATH_MAX];
    return find_object(name, path) ? unlink(path) : -1;
}
